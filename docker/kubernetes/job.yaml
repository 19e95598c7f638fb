apiVersion: batch/v1
kind: Job
metadata:
  name: roadstar-build
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 3600
  template:
    metadata:
      labels:
        app.kubernetes.io/name: roadstar
        app.kubernetes.io/component: build
    spec:
      restartPolicy: Never
      enableServiceLinks: false
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: wait-for-volume
          image: roadstar
          command:
            - sh
            - -c
            - |
              for second in $(seq 120); do test -w /graph && exit; sleep 1; done
              echo "User $(id -u) cannot write to the graph's volume. See the Job roadstar-ownership." >&2
              exit 1
          resources:
            requests: {cpu: 10m, memory: 32Mi}
            limits: {memory: 32Mi}
          securityContext: &confined
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: graph, mountPath: /graph}
      containers:
        - name: build
          image: roadstar
          # A graph that exists may be in use, so applying these files again leaves it alone.
          command:
            - sh
            - -c
            - test -e "$ROADSTAR_GRAPH/manifest.json" || exec roadstar build "$MAP" -o "$ROADSTAR_GRAPH" --profile "$PROFILE"
          envFrom:
            - configMapRef: {name: roadstar}
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext: *confined
          volumeMounts:
            - {name: graph, mountPath: /graph}
            - {name: cache, mountPath: /var/cache/roadstar}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: graph, persistentVolumeClaim: {claimName: roadstar-graph}}
        - {name: cache, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
