# By default, Kubernetes applies fsGroup to ReadWriteOnce volumes only. This gives the image's user any other.
# It is a Job of its own because it needs root: where that is forbidden, the rest still runs.
apiVersion: batch/v1
kind: Job
metadata:
  name: roadstar-ownership
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels:
        app.kubernetes.io/name: roadstar
        app.kubernetes.io/component: ownership
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsUser: 0
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: chown
          image: roadstar
          command: [chown, "10001:10001", /graph]
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 32Mi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL], add: [CHOWN]}
          volumeMounts:
            - {name: graph, mountPath: /graph}
      volumes:
        - {name: graph, persistentVolumeClaim: {claimName: roadstar-graph}}
