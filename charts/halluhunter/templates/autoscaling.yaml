{{- range $name, $service := include "halluhunter.services" . | fromYaml }}
{{- $id := list $ $name }}
{{- with $service.autoscaling }}
{{- if .enabled }}
{{- if gt (int .minReplicas) (int .maxReplicas) }}
{{- fail (printf "The autoscaling of %s has minReplicas above maxReplicas." $name) }}
{{- end }}
---
{{- if and $.Values.keda.enabled .backlogPerReplica }}
{{- $ours := printf "namespace=%q,job=%q" $.Release.Namespace (include "halluhunter.job" $) }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
spec:
  scaleTargetRef: { name: {{ include "halluhunter.name" $id }} }
  minReplicaCount: {{ .minReplicas }}
  maxReplicaCount: {{ .maxReplicas }}
  triggers:
    - type: cpu
      metricType: Utilization
      metadata: { value: {{ quote .cpuPercent }} }
    - type: prometheus
      metadata:
        serverAddress: {{ required "Set keda.prometheusUrl." $.Values.keda.prometheusUrl | quote }}
        threshold: {{ int .backlogPerReplica | quote }}
        # Every evaluator reports the same figures.
        {{- if eq $name "target-gateway" }}
        query: 'sum(max by (target) (halluhunter_pending_questions{ {{- $ours -}} }))'
        {{- else }}
        query: 'sum(max by (topic) (halluhunter_consumer_lag_messages{ {{- $ours }},consumer="{{ $name }}"}))'
        {{- end }}
        {{- with $.Values.keda.authModes }}
        authModes: {{ quote . }}
        {{- end }}
      {{- with $.Values.keda.authenticationRef }}
      authenticationRef: {{ toJson . }}
      {{- end }}
{{- else }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
  # When KEDA is turned on, Helm creates its object before it deletes this one. KEDA would refuse that.
  annotations: { validations.keda.sh/hpa-ownership: "false" }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "halluhunter.name" $id }} }
  minReplicas: {{ .minReplicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ .cpuPercent }} }
{{- end }}
{{- end }}
{{- end }}
{{- end }}
