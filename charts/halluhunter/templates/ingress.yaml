{{- range $port, $ingress := .Values.ingress }}
{{- if $ingress.enabled }}
{{- $host := required (printf "Set ingress.%s.host." $port) $ingress.host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "halluhunter.metadata" (list $ $port) | nindent 2 }}
  annotations: {{ toJson $ingress.annotations }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with $ingress.tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "halluhunter.fullname" $ }}
                port: { name: {{ $port }} }
{{- end }}
{{- end }}
