{{/* Which servers each service uses, and who calls it. */}}
{{- define "halluhunter.topology" -}}
kg: { servers: [neo4j], callers: [evaluator, question-gen, judge] }
question-gen: { servers: [], callers: [evaluator] }
target-gateway: { servers: [kafka, postgres], callers: [evaluator, question-gen, judge, kg] }
judge: { servers: [kafka], callers: [evaluator] }
evaluator: { servers: [kafka, postgres], callers: [] }
audit: { servers: [kafka, postgres], callers: [evaluator] }
{{- end }}

{{/* Each service by its name: the defaults, under its own values and its place in the topology. */}}
{{- define "halluhunter.services" -}}
{{- range $name, $place := include "halluhunter.topology" . | fromYaml }}
{{ $name }}: {{ mergeOverwrite (deepCopy $.Values.defaults) (deepCopy (get $.Values.services $name | default dict)) $place | toJson }}
{{- end }}
{{- end }}

{{/* The three servers as the values give them, or else the dev servers. */}}
{{- define "halluhunter.servers" -}}
{{- $servers := pick .Values "kafka" "neo4j" "postgres" | deepCopy -}}
{{- if .Values.devServers.enabled -}}
  {{- if or .Values.kafka.brokers .Values.neo4j.url .Values.postgres.url -}}
    {{- fail "devServers.enabled would pass over kafka.brokers, neo4j.url and postgres.url. Keep it or them." -}}
  {{- end -}}
  {{- $name := include "halluhunter.fullname" . -}}
  {{- $_ := set $servers.kafka "brokers" (list (printf "%s-kafka:9092" $name)) -}}
  {{- $_ = set $servers.neo4j "url" (printf "bolt://%s-neo4j:7687" $name) -}}
  {{- $_ = set $servers.postgres "url" (printf "postgres://halluhunter@%s-postgres:5432/halluhunter" $name) -}}
  {{- range $key, $server := $servers -}}
    {{- $_ = set $server.tls "enabled" false -}}
    {{- if ne $key "kafka" }}{{ $_ = set $server "passwordSecret" (dict "name" (printf "%s-dev" $name) "key" $key) }}{{ end -}}
  {{- end -}}
{{- end -}}
{{ toYaml $servers }}
{{- end }}

{{- define "halluhunter.peerSecret" -}}
{{- if eq .Values.peerTls.source "secret" -}}
{{ required "peerTls.source is secret, so set peerTls.secretName." .Values.peerTls.secretName }}
{{- else if ne .Values.peerTls.source "none" -}}
{{ include "halluhunter.name" (list . "peers") }}
{{- end -}}
{{- end }}
