apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "halluhunter.metadata" (list . "config") | nindent 2 }}
data:
  {{- include "halluhunter.configData" . | nindent 2 }}
