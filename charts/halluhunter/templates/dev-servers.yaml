{{- /* Each server in its maker's image: its user, its port, its data folder and its container. */}}
{{- define "halluhunter.devServers" -}}
{{- $name := include "halluhunter.fullname" . -}}
kafka:
  user: 1000
  port: 9092
  data: /var/lib/kafka/data
  container:
    resources: { requests: { cpu: 100m, memory: 768Mi }, limits: { memory: 1280Mi } }
    readinessProbe: { tcpSocket: { port: kafka } }
    env:
      - { name: KAFKA_NODE_ID, value: "1" }
      - { name: KAFKA_PROCESS_ROLES, value: "broker,controller" }
      - { name: KAFKA_LISTENERS, value: "PLAINTEXT://:9092,CONTROLLER://localhost:9093" }
      - { name: KAFKA_ADVERTISED_LISTENERS, value: "PLAINTEXT://{{ $name }}-kafka:9092" }
      - { name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER }
      - { name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "1@localhost:9093" }
      - { name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "1" }
      - { name: KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS, value: "0" }
      - { name: KAFKA_LOG_DIRS, value: /var/lib/kafka/data/log }
      - { name: KAFKA_HEAP_OPTS, value: -Xmx768m }
neo4j:
  user: 7474
  port: 7687
  data: /data
  container:
    resources: { requests: { cpu: 100m, memory: 1Gi }, limits: { memory: 2560Mi } }
    readinessProbe: { tcpSocket: { port: neo4j } }
    env:
      # The image takes every other variable that starts with NEO4J_ for a setting.
      - { name: PASSWORD, valueFrom: { secretKeyRef: { name: {{ $name }}-dev, key: neo4j } } }
      - { name: NEO4J_AUTH, value: neo4j/$(PASSWORD) }
      - { name: NEO4J_server_memory_heap_max__size, value: 1536m }
      - { name: NEO4J_dbms_usage__report_enabled, value: "false" }
postgres:
  user: 999
  port: 5432
  data: /var/lib/postgresql/data
  container:
    resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 1Gi } }
    readinessProbe: { exec: { command: [pg_isready, --host=127.0.0.1, --username=halluhunter] }, timeoutSeconds: 5 }
    env:
      - { name: POSTGRES_USER, value: halluhunter }
      - { name: POSTGRES_PASSWORD, valueFrom: { secretKeyRef: { name: {{ $name }}-dev, key: postgres } } }
      - { name: PGDATA, value: /var/lib/postgresql/data/cluster }
{{- end }}

{{- if .Values.devServers.enabled }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (include "halluhunter.name" (list . "dev")) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "halluhunter.metadata" (list . "dev") | nindent 2 }}
data:
  {{- $kept.data | default (dict "neo4j" (randAlphaNum 24 | b64enc) "postgres" (randAlphaNum 24 | b64enc)) | toYaml | nindent 2 }}
{{- range $name, $server := include "halluhunter.devServers" . | fromYaml }}
{{- $id := list $ $name }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "halluhunter.selector" $id | nindent 4 }}
  ports:
    - { name: {{ $name }}, port: {{ $server.port }} }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
spec:
  serviceName: {{ include "halluhunter.name" $id }}
  # The passwords go with the release, so the data does too.
  persistentVolumeClaimRetentionPolicy: { whenDeleted: Delete, whenScaled: Retain }
  selector:
    matchLabels:
      {{- include "halluhunter.selector" $id | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "halluhunter.selector" $id | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: {{ $server.user }}
        runAsGroup: {{ $server.user }}
        fsGroup: {{ $server.user }}
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $name }}
          image: {{ get $.Values.devServers.images $name | quote }}
          ports: [{ name: {{ $name }}, containerPort: {{ $server.port }} }]
          volumeMounts: [{ name: data, mountPath: {{ $server.data }} }]
          # The images write their settings into their own files, so the root is not read-only.
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }
          {{- toYaml $server.container | nindent 10 }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $.Values.devServers.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: { requests: { storage: {{ quote $.Values.devServers.storage }} } }
{{- end }}
{{- end }}
