{{/* Short enough for the longest suffix, and for a StatefulSet's revision label. */}}
{{- define "halluhunter.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-halluhunter" .Release.Name) (contains "halluhunter" .Release.Name) -}}
{{- .Values.fullnameOverride | default $name | trunc 43 | trimSuffix "-" -}}
{{- end }}

{{- define "halluhunter.release" -}}
app.kubernetes.io/name: halluhunter
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* These take (list $ COMPONENT). */}}
{{- define "halluhunter.name" -}}
{{ include "halluhunter.fullname" (first .) }}-{{ last . }}
{{- end }}

{{- define "halluhunter.selector" -}}
{{ include "halluhunter.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "halluhunter.labels" -}}
{{- $ := first . -}}
{{ include "halluhunter.selector" . }}
app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ $.Release.Service }}
helm.sh/chart: {{ printf "%s-%s" $.Chart.Name $.Chart.Version | replace "+" "_" }}
{{- end }}

{{/* An object's name, namespace and labels. */}}
{{- define "halluhunter.metadata" -}}
name: {{ include "halluhunter.name" . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "halluhunter.labels" . | nindent 2 }}
{{- end }}

{{/* Prometheus's label for this release. The dashboards and alerts look for one that starts with "halluhunter". */}}
{{- define "halluhunter.job" -}}
{{ ternary "" "halluhunter-" (hasPrefix "halluhunter" .Release.Name) }}{{ .Release.Name }}
{{- end }}
