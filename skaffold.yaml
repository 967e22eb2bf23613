apiVersion: skaffold/v4beta11
kind: Config
metadata:
  name: halluhunter
build:
  tagPolicy:
    gitCommit: {}
  artifacts:
    - image: halluhunter
      context: .
      docker:
        dockerfile: deploy/Dockerfile
  local:
    useBuildkit: true
deploy:
  helm:
    releases:
      - name: halluhunter
        chartPath: charts/halluhunter
        namespace: halluhunter
        createNamespace: true
        valuesFiles:
          - charts/halluhunter/values-dev.yaml
        setValueTemplates:
          image.repository: "{{.IMAGE_REPO_halluhunter}}"
          image.tag: "{{.IMAGE_TAG_halluhunter}}"
profiles:
  # skaffold dev
  - name: dev
    activation:
      - command: dev
    portForward:
      - { resourceType: service, resourceName: halluhunter, namespace: halluhunter, port: 8080 }
      - { resourceType: service, resourceName: halluhunter, namespace: halluhunter, port: 50051 }
  # HALLUHUNTER_VALUES=my-values.yaml skaffold run -p production --default-repo REGISTRY
  - name: production
    patches:
      - op: add
        path: /build/local/push
        value: true
      - op: replace
        path: /deploy/helm/releases/0/valuesFiles
        value:
          - charts/halluhunter/values-production.yaml
          - "{{.HALLUHUNTER_VALUES}}"
