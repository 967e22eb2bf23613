# Two or more replicas of each service, on Kafka, Neo4j and PostgreSQL that you run.
# Your own values add the image, the servers' addresses and Secrets, and the targets: see examples/helm-values.yaml.
kafka:
  replicationFactor: 3

defaults:
  autoscaling: { enabled: true, minReplicas: 2, maxReplicas: 6 }
  resources:
    requests: { cpu: 500m, memory: 512Mi }

services:
  # Each replica loads its own copy of a graph, and a short burst of training is no reason for another.
  kg:
    replicas: 2
    autoscaling: { enabled: false }
    resources:
      requests: { memory: 2Gi }
  target-gateway:
    autoscaling: { maxReplicas: 10 }
  judge:
    resources:
      requests: { cpu: "1", memory: 1Gi }
