# The whole system on a laptop:  docker compose -f deploy/compose.yaml up --build
# It has no authentication, so its ports are published on loopback only.
name: halluhunter

x-service: &service
  image: halluhunter:compose
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 170s
  environment:
    NEO4J_PASSWORD: only-for-a-laptop
    POSTGRES_PASSWORD: only-for-a-laptop
  volumes:
    - ${HALLUHUNTER_CONFIG:-./compose/halluhunter.yaml}:/etc/halluhunter.yaml:ro
    - /tmp
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 10s
    start_period: 2m

services:
  evaluator:
    <<: *service
    build: { context: .., dockerfile: deploy/Dockerfile }
    pull_policy: build
    command: serve evaluator --config /etc/halluhunter.yaml
    ports: ["127.0.0.1:8080:8080", "127.0.0.1:50051:50051"]
  kg:
    <<: *service
    command: serve kg --config /etc/halluhunter.yaml
  question-gen:
    <<: *service
    command: serve question-gen --config /etc/halluhunter.yaml
  judge:
    <<: *service
    command: serve judge --config /etc/halluhunter.yaml
  audit:
    <<: *service
    command: serve audit --config /etc/halluhunter.yaml
  target-gateway:
    <<: *service
    command: serve target-gateway --config /etc/halluhunter.yaml
    extra_hosts: ["host.docker.internal:host-gateway"]
    environment:
      POSTGRES_PASSWORD: only-for-a-laptop
      OPENAI_API_KEY: # from your shell
      # It downloads the local model at its first question.
      HF_HUB_OFFLINE: "0"
      HALLUHUNTER_MODELS_DIR: /tmp/models

  kafka:
    image: apache/kafka:4.1.2
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
  neo4j:
    image: neo4j:5.26-community
    environment:
      NEO4J_AUTH: neo4j/only-for-a-laptop
      NEO4J_dbms_usage__report_enabled: "false"
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["neo4j:/data"]
  postgres:
    image: postgres:16
    environment:
      POSTGRES_USER: halluhunter
      POSTGRES_PASSWORD: only-for-a-laptop
    volumes: ["postgres:/var/lib/postgresql/data"]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./compose/prometheus.yaml:/etc/prometheus/prometheus.yml:ro
      - ../charts/halluhunter/files:/etc/prometheus/halluhunter:ro
      - prometheus:/prometheus
  grafana:
    image: grafana/grafana:12.1.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./compose/grafana-datasource.yaml:/etc/grafana/provisioning/datasources/prometheus.yaml:ro
      - ./compose/grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/halluhunter.yaml:ro
      - ../charts/halluhunter/files/dashboards:/etc/grafana/halluhunter:ro

volumes:
  kafka:
  neo4j:
  postgres:
  prometheus:
