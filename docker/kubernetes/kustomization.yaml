apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - volume.yaml
  - ownership.yaml
  - job.yaml
  - deployment.yaml
  - service.yaml
  - autoscaler.yaml
  - disruption-budget.yaml

images:
  - name: roadstar
    newName: registry.example.com/roadstar
    newTag: 2.0.0

configMapGenerator:
  - name: roadstar
    literals:
      - MAP=https://download.geofabrik.de/europe/monaco-latest.osm.pbf
      - PROFILE=car
      # Name a new folder for each new map. On a network volume, a graph that is replaced in place
      # vanishes from under the servers that have it mapped.
      - ROADSTAR_GRAPH=/graph/edition-1
