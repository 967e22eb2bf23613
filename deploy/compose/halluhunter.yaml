# The config of every service in compose.yaml. Add your targets here, or to a copy that HALLUHUNTER_CONFIG names.
targets:
  local: { local-model: HuggingFaceTB/SmolLM2-360M-Instruct }
  # gpt: { provider: openai, model: gpt-4o-mini }

host: 0.0.0.0
metrics-port: 9464
allow-unauthenticated: true
allowed-hosts: [localhost]
cluster:
  kafka: { brokers: ["kafka:9092"] }
  neo4j: { url: "bolt://neo4j:7687", password-env: NEO4J_PASSWORD }
  postgres: { url: "postgres://halluhunter@postgres/halluhunter", password-env: POSTGRES_PASSWORD }
  services:
    kg: kg:50051
    question-gen: question-gen:50051
    target-gateway: target-gateway:50051
    judge: judge:50051
    audit: audit:50051
