{{- $services := include "halluhunter.services" . | fromYaml }}
{{- range $name, $service := $services }}
---
# Headless, so that a gRPC client sees every replica and takes them in turn.
apiVersion: v1
kind: Service
metadata:
  {{- include "halluhunter.metadata" (list $ $name) | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "halluhunter.selector" (list $ $name) | nindent 4 }}
  ports:
    - { name: grpc, port: {{ $service.ports.grpc }}, targetPort: grpc }
    - { name: metrics, port: {{ $service.ports.metrics }}, targetPort: metrics }
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ include "halluhunter.fullname" . }}
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "halluhunter.labels" (list . "front-door") | nindent 4 }}
  annotations: {{ toJson .Values.frontDoor.annotations }}
spec:
  type: {{ .Values.frontDoor.type }}
  selector:
    {{- include "halluhunter.selector" (list . "evaluator") | nindent 4 }}
  ports:
    {{- $plain := empty .Values.frontDoor.tlsSecret }}
    - name: http
      port: {{ $services.evaluator.ports.http }}
      targetPort: http
      appProtocol: {{ ternary "http" "https" $plain }}
    - name: grpc
      port: {{ $services.evaluator.ports.grpc }}
      targetPort: grpc
      appProtocol: {{ ternary "kubernetes.io/h2c" "https" $plain }}
