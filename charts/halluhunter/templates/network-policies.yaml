{{- /* A peer: the pods of this release that are among these components. It takes (list $ COMPONENTS). */}}
{{- define "halluhunter.components" -}}
podSelector:
  matchLabels:
    {{- include "halluhunter.release" (first .) | nindent 4 }}
  matchExpressions:
    - { key: app.kubernetes.io/component, operator: In, values: {{ toJson (last .) }} }
{{- end }}

{{- /* A policy's types and its egress. It takes (list $ RULES). */}}
{{- define "halluhunter.egress" -}}
{{- if (first .).Values.networkPolicy.restrictEgress -}}
policyTypes: [Ingress, Egress]
egress:
  - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
  - to:
      - podSelector:
          matchLabels:
            {{- include "halluhunter.release" (first .) | nindent 12 }}
  {{- range last . }}
  - {{ toJson . }}
  {{- end }}
{{- else -}}
policyTypes: [Ingress]
{{- end }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $services := include "halluhunter.services" $ | fromYaml }}
{{- range $name, $service := $services }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "halluhunter.metadata" (list $ $name) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "halluhunter.selector" (list $ $name) | nindent 6 }}
  ingress:
    - ports: [{ port: grpc }]
      from:
        - {{- include "halluhunter.components" (list $ (append $service.callers "test")) | nindent 10 }}
    {{- if eq $name "evaluator" }}
    - ports: [{ port: grpc }, { port: http }]
      {{- with $.Values.networkPolicy.frontDoorFrom }}
      from: {{ toJson . }}
      {{- end }}
    {{- end }}
    {{- with $.Values.networkPolicy.metricsFrom }}
    - ports: [{ port: metrics }]
      from: {{ toJson . }}
    {{- end }}
  {{- include "halluhunter.egress" (list $ $service.egress) | nindent 2 }}
{{- end }}
---
# The pods of the migration, the backup and the chart's test take no calls. They reach Neo4j as kg does, and PostgreSQL as audit does.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "halluhunter.metadata" (list $ "hooks") | nindent 2 }}
spec:
  {{- include "halluhunter.components" (list $ (list "migrate" "backup" "test")) | nindent 2 }}
  {{- include "halluhunter.egress" (list $ (concat $services.kg.egress $services.audit.egress | uniq)) | nindent 2 }}

{{- if $.Values.devServers.enabled }}
{{- range $server := list "kafka" "neo4j" "postgres" }}
{{- $users := list $server "migrate" }}
{{- if and $.Values.backup.enabled (ne $server "kafka") }}{{ $users = append $users "backup" }}{{ end }}
{{- range $name, $service := $services }}{{ if has $server $service.servers }}{{ $users = append $users $name }}{{ end }}{{ end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "halluhunter.metadata" (list $ $server) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "halluhunter.selector" (list $ $server) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: {{ $server }} }]
      from:
        - {{- include "halluhunter.components" (list $ $users) | nindent 10 }}
{{- end }}
{{- end }}
{{- end }}
