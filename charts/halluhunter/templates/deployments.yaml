{{- range $name, $service := include "halluhunter.services" . | fromYaml }}
{{- $id := list $ $name }}
{{- $tls := dict "peers" (include "halluhunter.peerSecret" $) "front-door" (ternary $.Values.frontDoor.tlsSecret "" (eq $name "evaluator")) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
  annotations: {{ toJson $service.serviceAccountAnnotations }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
spec:
  {{- if not $service.autoscaling.enabled }}
  replicas: {{ $service.replicas }}
  {{- end }}
  revisionHistoryLimit: 3
  # An old pod stays until its successor is ready, so a release that cannot start takes nothing down.
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
  selector:
    matchLabels:
      {{- include "halluhunter.selector" $id | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "halluhunter.podLabels" (list $ $service $name) | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/config" (include "halluhunter.configChecksum" $)) $service.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "halluhunter.name" $id }}
      terminationGracePeriodSeconds: {{ $service.terminationGracePeriodSeconds }}
      {{- with $service.spreadOver }}
      topologySpreadConstraints:
        {{- range . }}
        - topologyKey: {{ quote . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "halluhunter.selector" $id | nindent 14 }}
        {{- end }}
      {{- end }}
      {{- include "halluhunter.pod" (dict "root" $ "name" $name "service" $service "configMap" (include "halluhunter.name" (list $ "config")) "tls" $tls) | nindent 6 }}
          args:
            - serve
            - {{ $name }}
            - --config={{ include "halluhunter.configFile" $ }}
            - "--host={{ $service.bindAddress }}"
            {{- range $port, $number := $service.ports }}
            - --{{ $port }}-port={{ $number }}
            {{- end }}
          ports:
            {{- range $port, $number := $service.ports }}
            - { name: {{ $port }}, containerPort: {{ $number }} }
            {{- end }}
          # The kubelet has no certificate, and this port needs none.
          startupProbe:
            httpGet: { path: /livez, port: metrics }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 10
            timeoutSeconds: 5
          # Patient, because a large import can keep a healthy process busy.
          livenessProbe:
            httpGet: { path: /livez, port: metrics }
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          lifecycle:
            preStop:
              exec: { command: [sleep, "5"] }
{{- if $service.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
spec:
  maxUnavailable: {{ $service.disruptionBudget.maxUnavailable }}
  # While a store is down no pod is ready, and that must not hold up a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "halluhunter.selector" $id | nindent 6 }}
{{- end }}
{{- end }}
