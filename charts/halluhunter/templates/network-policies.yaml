{{- /* A peer: the pods of this release that are among these components. It takes (list $ COMPONENTS). */}}
{{- define "halluhunter.components" -}}
podSelector:
  matchLabels:
    {{- include "halluhunter.release" (first .) | nindent 4 }}
  matchExpressions:
    - { key: app.kubernetes.io/component, operator: In, values: {{ toJson (last .) }} }
{{- end }}

{{- with .Values.networkPolicy }}
{{- if .enabled }}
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
  policyTypes: [Ingress{{ if $.Values.networkPolicy.restrictEgress }}, Egress{{ end }}]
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
  {{- if $.Values.networkPolicy.restrictEgress }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - podSelector:
            matchLabels:
              {{- include "halluhunter.release" $ | nindent 14 }}
    {{- range $service.egress }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}
{{- end }}

{{- if $.Values.devServers.enabled }}
{{- range $server := list "kafka" "neo4j" "postgres" }}
{{- $users := list $server "migrate" }}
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
{{- end }}
