{{/*
A pod of the image, up to the middle of its one container: the caller adds the command. It takes a dict of
  root       the chart's context
  name       the container's name
  service    settings like `defaults`, and the `servers` whose credentials the pod gets
  configMap  the name of the config's ConfigMap
  tls        further Secrets of certificates, by their folder
*/}}
{{- define "halluhunter.pod" -}}
{{- $ := .root -}}
{{- $service := .service -}}
{{- $secretEnv := deepCopy ($service.secretEnv | default dict) -}}
{{- $secrets := deepCopy .tls -}}
{{- range $name, $server := include "halluhunter.servers" $ | fromYaml -}}
  {{- if has $name $service.servers -}}
    {{- if $server.passwordSecret.name }}{{ $_ := set $secretEnv (printf "%s_PASSWORD" (upper $name)) $server.passwordSecret }}{{ end -}}
    {{- if $server.tls.enabled }}{{ $_ := merge $secrets (dict (printf "%s-ca" $name) $server.tls.caSecret $name $server.tls.certSecret) }}{{ end -}}
  {{- end -}}
{{- end -}}
{{- range $folder, $secret := $secrets }}{{ if not $secret }}{{ $_ := unset $secrets $folder }}{{ end }}{{ end -}}
automountServiceAccountToken: false
enableServiceLinks: false
securityContext: {{ toJson $service.podSecurityContext }}
{{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- with get $service $key }}
{{ $key }}: {{ toJson . }}
{{- end }}
{{- end }}
{{- with $.Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
volumes:
  - name: config
    configMap: { name: {{ .configMap }} }
  - name: tmp
    emptyDir: { sizeLimit: {{ quote $service.tmpSize }} }
  {{- range $folder, $secret := $secrets }}
  - name: tls-{{ $folder }}
    secret:
      secretName: {{ quote $secret }}
      defaultMode: 288 # 0440
      {{- if hasSuffix "-ca" $folder }}
      items: [{ key: ca.crt, path: ca.crt }]
      {{- end }}
  {{- end }}
  {{- range $service.volumes }}
  - {{ toJson . }}
  {{- end }}
containers:
  - name: {{ .name }}
    {{- with $.Values.image }}
    image: "{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ with .digest }}@{{ . }}{{ end }}"
    imagePullPolicy: {{ .pullPolicy }}
    {{- end }}
    securityContext: {{ toJson $service.securityContext }}
    resources: {{ toJson $service.resources }}
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
      - { name: config, mountPath: /etc/halluhunter/config, readOnly: true }
      - { name: tmp, mountPath: /tmp }
      {{- range $folder, $_ := $secrets }}
      - { name: tls-{{ $folder }}, mountPath: /etc/halluhunter/tls/{{ $folder }}, readOnly: true }
      {{- end }}
      {{- range $service.volumeMounts }}
      - {{ toJson . }}
      {{- end }}
    env:
      {{- range $name, $value := mergeOverwrite (dict "TMPDIR" "/tmp") ($service.env | default dict) }}
      - { name: {{ quote $name }}, value: {{ quote $value }} }
      {{- end }}
      {{- range $name, $reference := $secretEnv }}
      - name: {{ quote $name }}
        valueFrom: { secretKeyRef: {{ toJson $reference }} }
      {{- end }}
{{- end }}

{{- define "halluhunter.configFile" -}}
/etc/halluhunter/config/halluhunter.yaml
{{- end }}

{{/* The labels of a pod. It takes (list $ SETTINGS COMPONENT). */}}
{{- define "halluhunter.podLabels" -}}
{{ merge (include "halluhunter.labels" . | fromYaml) ((index . 1).podLabels | default dict) | toYaml }}
{{- end }}
