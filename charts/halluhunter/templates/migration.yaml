{{- /*
An install needs no hook: nothing is serving yet, and each service migrates on first use.
Before a rollback Helm runs the older release's hook, which refuses data that it cannot read.
*/}}
{{- if .Values.migration.enabled }}
{{- $id := list . "migrate" }}
{{- $settings := set (omit .Values.defaults "secretEnv") "servers" (list "neo4j" "postgres") }}
# A hook runs before the release's own ConfigMap is changed.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
  annotations:
    helm.sh/hook: pre-upgrade,pre-rollback
    helm.sh/hook-weight: "-1"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
data:
  {{- include "halluhunter.configData" . | nindent 2 }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
  annotations:
    helm.sh/hook: pre-upgrade,pre-rollback
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  activeDeadlineSeconds: {{ .Values.migration.deadlineSeconds }}
  template:
    metadata:
      labels:
        {{- include "halluhunter.podLabels" (list . $settings "migrate") | nindent 8 }}
      annotations: {{ toJson $settings.podAnnotations }}
    spec:
      restartPolicy: Never
      {{- include "halluhunter.pod" (dict "root" . "name" "migrate" "service" $settings "configMap" (include "halluhunter.name" $id) "tls" dict) | nindent 6 }}
          args: [migrate, "--config={{ include "halluhunter.configFile" . }}"]
{{- end }}
