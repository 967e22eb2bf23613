{{/* The data of the ConfigMap: the config that every service reads, and the files beside it. */}}
{{- define "halluhunter.configData" -}}
{{- $config := deepCopy .Values.config -}}
{{- $servers := include "halluhunter.servers" . | fromYaml -}}
{{- $mend := "To try it out, add -f values-dev.yaml." -}}

{{- $kafka := $servers.kafka -}}
{{- $_ := required (printf "Set kafka.brokers. %s" $mend) (join "," $kafka.brokers) -}}
{{- $cluster := dict
  "kafka" (dict "brokers" $kafka.brokers "prefix" $kafka.prefix "create-topics" $kafka.createTopics "partitions" $kafka.partitions "retention-hours" $kafka.retentionHours)
  "neo4j" (dict "url" (required (printf "Set neo4j.url. %s" $mend) $servers.neo4j.url) "user" $servers.neo4j.user)
  "postgres" (dict "url" (required (printf "Set postgres.url. %s" $mend) $servers.postgres.url))
  "services" dict
-}}
{{- with $servers.neo4j.database }}{{ $_ = set $cluster.neo4j "database" . }}{{ end -}}
{{- with $kafka.replicationFactor }}{{ $_ = set $cluster.kafka "replication-factor" . }}{{ end -}}
{{- with $kafka.sasl -}}
  {{- if eq .mechanism "aws-msk-iam" -}}
    {{- $_ = set $cluster.kafka "sasl" (dict "mechanism" .mechanism) -}}
  {{- else if ne (empty .mechanism) (empty $kafka.passwordSecret.name) -}}
    {{- fail "Set both kafka.sasl.mechanism and kafka.passwordSecret.name, or neither." -}}
  {{- else if .mechanism -}}
    {{- $sasl := dict "mechanism" .mechanism "user" (required "Set kafka.sasl.user." .user) -}}
    {{- if eq .mechanism "oauthbearer" }}{{ $_ = set $sasl "token-url" (required "Set kafka.sasl.tokenUrl." .tokenUrl) }}{{ end -}}
    {{- with .scope }}{{ $_ = set $sasl "scope" . }}{{ end -}}
    {{- with .extensions }}{{ $_ = set $sasl "extensions" . }}{{ end -}}
    {{- $_ = set $cluster.kafka "sasl" $sasl -}}
  {{- end -}}
{{- end -}}

{{- /* Paths are read from the config's folder, which lies beside the folder of certificates. */ -}}
{{- range $name, $server := $servers -}}
  {{- $section := get $cluster $name -}}
  {{- if $server.passwordSecret.name }}{{ $_ = set ($section.sasl | default $section) "password-env" (printf "%s_PASSWORD" (upper $name)) }}{{ end -}}
  {{- if $server.tls.enabled -}}
    {{- $tls := dict -}}
    {{- if $server.tls.caSecret }}{{ $_ = set $tls "ca" (printf "../tls/%s-ca/ca.crt" $name) }}{{ end -}}
    {{- if $server.tls.certSecret }}{{ $_ = merge $tls (dict "cert" (printf "../tls/%s/tls.crt" $name) "key" (printf "../tls/%s/tls.key" $name)) }}{{ end -}}
    {{- $_ = set $section "tls" ($tls | default true) -}}
  {{- end -}}
{{- end -}}

{{- range $name, $service := omit (include "halluhunter.services" . | fromYaml) "evaluator" -}}
  {{- $_ = set $cluster.services $name (printf "%s:%d" (include "halluhunter.name" (list $ $name)) (int $service.ports.grpc)) -}}
{{- end -}}

{{- if include "halluhunter.peerSecret" . -}}
  {{- $_ = set $cluster "tls" (dict "ca" "../tls/peers/ca.crt" "cert" "../tls/peers/tls.crt" "key" "../tls/peers/tls.key") -}}
{{- end -}}
{{- if .Values.frontDoor.tlsSecret -}}
  {{- $_ = merge $config (dict "tls-cert" "../tls/front-door/tls.crt" "tls-key" "../tls/front-door/tls.key") -}}
{{- end -}}
{{- if not (or (get $config "allow-unauthenticated") (and $cluster.tls (or $config.auth $config.oidc))) -}}
  {{- fail "Without config.auth or peerTls, the services refuse to start. If the network keeps others out, set config.allow-unauthenticated." -}}
{{- end -}}

{{- merge (dict "halluhunter.yaml" (set $config "cluster" $cluster | toYaml)) .Values.files | toYaml -}}
{{- end }}

{{/* A change of this restarts the pods. It leaves out what they reload: the targets and the monthly budgets. */}}
{{- define "halluhunter.configChecksum" -}}
{{- $data := include "halluhunter.configData" . | fromYaml -}}
{{- $config := get $data "halluhunter.yaml" | fromYaml -}}
{{- $roles := dict -}}
{{- range $name, $project := $config.projects }}{{ with ($project | default dict).roles }}{{ $_ := set $roles $name . }}{{ end }}{{ end -}}
{{- list (omit $data "halluhunter.yaml") (omit $config "targets" "projects") $roles | toJson | sha256sum -}}
{{- end }}
