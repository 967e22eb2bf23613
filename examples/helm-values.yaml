# Your part of a production release. It goes over charts/halluhunter/values-production.yaml.
image:
  repository: registry.example.com/halluhunter

kafka:
  brokers: ["kafka-0.example.com:9093", "kafka-1.example.com:9093", "kafka-2.example.com:9093"]
  tls: { caSecret: kafka-ca }
  sasl: { mechanism: scram-sha-512, user: halluhunter }
  passwordSecret: { name: halluhunter-servers, key: kafka }
neo4j:
  url: neo4j://neo4j.example.com:7687
  passwordSecret: { name: halluhunter-servers, key: neo4j }
postgres:
  url: postgres://halluhunter@postgres.example.com:5432/halluhunter
  passwordSecret: { name: halluhunter-servers, key: postgres }

config:
  targets:
    gpt: { provider: openai, model: gpt-4o-mini }
  oidc:
    issuer: https://login.example.com
    client-id: halluhunter
    client-secret-env: OIDC_SECRET
    roles: { viewer: [staff], operator: [ml-platform] }

services:
  target-gateway:
    secretEnv:
      OPENAI_API_KEY: { name: halluhunter-targets, key: openai }
  evaluator:
    secretEnv:
      OIDC_SECRET: { name: halluhunter-oidc, key: secret }

ingress:
  http: { enabled: true, host: halluhunter.example.com, tlsSecret: halluhunter-public }
  grpc: { enabled: true, host: grpc.halluhunter.example.com, tlsSecret: halluhunter-public }
