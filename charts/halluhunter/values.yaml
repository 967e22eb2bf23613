# Lay values-dev.yaml or values-production.yaml over these, and then your own. No value holds a secret: each is named.

# Objects are named after the release, with "-halluhunter" added unless it is there already.
fullnameOverride: ""

# Built from deploy/Dockerfile.
image:
  repository: halluhunter
  tag: "" # default: the chart's appVersion
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: [] # names

# HalluHunter's own config, with its own keys: targets, schedules, webhooks, oidc, retention-days and so on.
# The chart adds the address, the ports, TLS and the cluster section.
config:
  auth: true
  targets: {}

# Files to put beside the config, by name, such as a target's module or its CA.
files: {}

# For each of the three servers:
#   passwordSecret   a Secret's name and key
#   tls.caSecret     a Secret with ca.crt; with none, the public authorities are trusted
#   tls.certSecret   a Secret with tls.crt and tls.key, if the server demands a client certificate
kafka:
  brokers: [] # host:port
  prefix: halluhunter.
  createTopics: true
  partitions: 6 # also the most judge or audit replicas that share the work
  replicationFactor: 0 # 0 takes the broker's
  retentionHours: 72
  tls: { enabled: true, caSecret: "", certSecret: "" }
  sasl:
    mechanism: "" # plain, scram-sha-256, scram-sha-512, oauthbearer or aws-msk-iam
    user: ""
    tokenUrl: ""
    scope: ""
    extensions: {} # for Confluent Cloud: logicalCluster and identityPoolId
  passwordSecret: { name: "", key: password }

neo4j:
  url: "" # bolt://host:7687
  user: neo4j
  database: "" # empty takes the server's default
  tls: { enabled: true, caSecret: "", certSecret: "" }
  passwordSecret: { name: "", key: password }

postgres:
  url: "" # postgres://user@host:5432/database
  tls: { enabled: true, caSecret: "", certSecret: "" }
  passwordSecret: { name: "", key: password }

# Single nodes of Kafka, Neo4j and PostgreSQL in place of the addresses above. They have no TLS.
devServers:
  enabled: false
  storageClass: ""
  storage: 5Gi # for each
  images:
    kafka: apache/kafka:4.1.2
    neo4j: neo4j:5.26-community
    postgres: postgres:16

# Mutual TLS between the services. The certificate comes from:
#   generate      the chart, at install; it lasts ten years and is kept through upgrades
#   cert-manager  a CA of this release's own, in cert-manager; use it wherever the chart is only rendered, as by Argo CD
#   secret        secretName, with ca.crt, tls.crt and tls.key, for the names of the five inner Services
#   none          nowhere, for a service mesh; this needs config.allow-unauthenticated
peerTls:
  source: generate
  secretName: ""

# The evaluator, as callers reach it.
frontDoor:
  type: ClusterIP
  annotations: {}
  tlsSecret: "" # a Secret with tls.crt and tls.key, unless TLS ends at an ingress

# Two Ingresses, because a controller must be told which backend speaks gRPC.
ingress:
  http: { enabled: false, className: "", host: "", tlsSecret: "", annotations: {} }
  grpc: { enabled: false, className: "", host: "", tlsSecret: "", annotations: {} }

# An inner service admits only the services that call it.
networkPolicy:
  enabled: true
  frontDoorFrom: [] # NetworkPolicy peers; none admits all
  metricsFrom:
    - namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: monitoring } }
  # Lets a pod reach only DNS, this release and what its service's `egress` lists.
  restrictEgress: false

# Runs `halluhunter migrate` before an upgrade or a rollback, and stops it if that fails.
migration:
  enabled: true
  deadlineSeconds: 280 # under Helm's --timeout

# A CronJob that writes PostgreSQL's dump and the graphs to a folder named after the time. Hunts may run meanwhile.
backup:
  enabled: false
  claimName: "" # a PersistentVolumeClaim of your own, so that it outlasts the release
  schedule: "0 3 * * *" # in UTC
  keep: 7 # the newest backups
  deadlineSeconds: 14400
  postgresImage: postgres:17-alpine # for pg_dump, which must be no older than the server

monitoring:
  dashboards: # ConfigMaps for Grafana's sidecar
    enabled: true
    labels: { grafana_dashboard: "1" }
    annotations: {}
  serviceMonitor: { enabled: false, labels: {}, interval: 30s }
  prometheusRule:
    enabled: false
    labels: {}
    runbookUrl: docs/runbook.md # where your readers find that page

# Takes over from the HPA of each autoscaled service that has a backlogPerReplica. It reads the backlog from Prometheus.
keda:
  enabled: false
  prometheusUrl: ""
  authModes: "" # such as bearer, with the TriggerAuthentication below
  authenticationRef: {}

# Settings of every service. Each may be set again under `services`: maps are merged, and lists replaced.
defaults:
  replicas: 1
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 6, cpuPercent: 75 }
  disruptionBudget: { enabled: true, maxUnavailable: 1 }
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }
  bindAddress: 0.0.0.0 # "::" for IPv6
  ports: { grpc: 50051, http: 8080, metrics: 9464 }
  # 5 s for callers to learn of it, 20 s for open requests, 140 s for model calls.
  terminationGracePeriodSeconds: 180
  tmpSize: 1Gi
  env: {} # NAME: value, such as OTEL_EXPORTER_OTLP_ENDPOINT
  secretEnv: {} # NAME: { name: SECRET, key: KEY }
  volumes: []
  volumeMounts: []
  egress: [] # NetworkPolicy rules, under networkPolicy.restrictEgress
  podLabels: {}
  podAnnotations: {}
  serviceAccountAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  spreadOver: [kubernetes.io/hostname, topology.kubernetes.io/zone]
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    seccompProfile: { type: RuntimeDefault }
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: { drop: [ALL] }

services:
  # secretEnv: the passwords of graph sources.
  kg:
    resources:
      requests: { memory: 1Gi }
      limits: { memory: 3Gi } # config.graph-memory-mb (1024), and room to import and to train an embedding
    tmpSize: 10Gi # an upload is spooled here
  question-gen: {}
  # secretEnv: the targets' keys.
  target-gateway:
    autoscaling: { backlogPerReplica: 256 } # pending questions
  judge:
    resources:
      requests: { memory: 768Mi }
      limits: { memory: 2Gi }
    autoscaling: { backlogPerReplica: 500 } # Kafka lag
  # secretEnv: the secrets of webhooks and OIDC.
  evaluator:
    resources:
      limits: { memory: 2Gi }
  audit:
    autoscaling: { backlogPerReplica: 5000 } # Kafka lag
