{{- $settings := set (omit .Values.defaults "secretEnv") "servers" list }}
{{- $ports := (include "halluhunter.services" . | fromYaml).evaluator.ports }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "halluhunter.name" (list . "test") }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "halluhunter.podLabels" (list . $settings "test") | nindent 4 }}
  annotations:
    {{- merge (dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation") $settings.podAnnotations | toYaml | nindent 4 }}
spec:
  restartPolicy: Never
  {{- include "halluhunter.pod" (dict "root" . "name" "test" "service" $settings "configMap" (include "halluhunter.name" (list . "config")) "tls" (dict "peers" (include "halluhunter.peerSecret" .))) | nindent 2 }}
      command:
        - node
        - /app/dist/scripts/image/smoke-test.js
        - {{ include "halluhunter.configFile" . }}
        - {{ include "halluhunter.fullname" . }}:{{ $ports.grpc }}
