{{- /* A monitoring object's metadata, with the labels by which its operator finds it. It takes (list $ LABELS COMPONENT). */}}
{{- define "halluhunter.monitoringMetadata" -}}
{{ merge (include "halluhunter.metadata" . | fromYaml) (dict "labels" (index . 1)) | toYaml }}
{{- end }}

{{- with .Values.monitoring.dashboards }}
{{- if and .enabled ($.Files.Glob "files/dashboards/*.json") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "halluhunter.monitoringMetadata" (list $ .labels "dashboards") | nindent 2 }}
  annotations: {{ toJson .annotations }}
data:
  {{- /* The sidecar writes every chart's dashboards into one folder. */}}
  {{- range $path, $_ := $.Files.Glob "files/dashboards/*.json" }}
  halluhunter-{{ base $path }}: {{ $.Files.Get $path | toJson }}
  {{- end }}
{{- end }}
{{- end }}

{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "halluhunter.monitoringMetadata" (list $ .labels "metrics") | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "halluhunter.release" $ | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .interval }}
      relabelings:
        - { action: replace, targetLabel: service, sourceLabels: [__meta_kubernetes_service_label_app_kubernetes_io_component] }
        - { action: replace, targetLabel: job, replacement: {{ include "halluhunter.job" $ }} }
{{- end }}
{{- end }}

{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "halluhunter.monitoringMetadata" (list $ .labels "alerts") | nindent 2 }}
spec:
  {{- $.Files.Get "files/rules.yaml" | replace "docs/runbook.md" .runbookUrl | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- end }}
