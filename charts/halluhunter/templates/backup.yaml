{{- /* PostgreSQL is dumped first, so that the backup has every graph that its hunts name. */}}
{{- if .Values.backup.enabled }}
{{- $id := list . "backup" }}
{{- $postgres := (include "halluhunter.servers" . | fromYaml).postgres }}
{{- $claim := required "backup.enabled needs backup.claimName, a PersistentVolumeClaim to write to." .Values.backup.claimName }}
{{- $settings := set (omit .Values.defaults "secretEnv" | deepCopy) "servers" (list "neo4j" "postgres") }}
{{- /* It holds one graph at a time in memory, as an import does. */}}
{{- $_ := set $settings "resources" (include "halluhunter.services" . | fromYaml).kg.resources }}
{{- $_ = set $settings "volumes" (append $settings.volumes (dict "name" "backups" "persistentVolumeClaim" (dict "claimName" $claim))) }}
{{- $_ = set $settings "volumeMounts" (append $settings.volumeMounts (dict "name" "backups" "mountPath" "/backups")) }}
{{- $_ = set $settings.env "BACKUPS" "/backups" }}
{{- $_ = set $settings.env "CONFIG" (include "halluhunter.configFile" .) }}
apiVersion: batch/v1
kind: CronJob
metadata:
  {{- include "halluhunter.metadata" $id | nindent 2 }}
spec:
  schedule: {{ quote .Values.backup.schedule }}
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      activeDeadlineSeconds: {{ .Values.backup.deadlineSeconds }}
      template:
        metadata:
          labels:
            {{- include "halluhunter.podLabels" (list . $settings "backup") | nindent 12 }}
          annotations: {{ toJson $settings.podAnnotations }}
        spec:
          restartPolicy: Never
          initContainers:
            - name: postgres
              image: {{ quote .Values.backup.postgresImage }}
              securityContext: {{ toJson $settings.securityContext }}
              resources: {{ toJson .Values.defaults.resources }}
              terminationMessagePolicy: FallbackToLogsOnError
              volumeMounts:
                - { name: backups, mountPath: /backups }
                {{- if and $postgres.tls.enabled $postgres.tls.caSecret }}
                - { name: tls-postgres-ca, mountPath: /etc/halluhunter/tls/postgres-ca, readOnly: true }
                {{- end }}
                {{- if and $postgres.tls.enabled $postgres.tls.certSecret }}
                - { name: tls-postgres, mountPath: /etc/halluhunter/tls/postgres, readOnly: true }
                {{- end }}
              env:
                - { name: BACKUPS, value: /backups }
                - { name: POSTGRES_URL, value: {{ quote $postgres.url }} }
                {{- if $postgres.passwordSecret.name }}
                - { name: PGPASSWORD, valueFrom: { secretKeyRef: {{ toJson $postgres.passwordSecret }} } }
                {{- end }}
                {{- if $postgres.tls.enabled }}
                - { name: PGSSLMODE, value: verify-full }
                - { name: PGSSLROOTCERT, value: {{ empty $postgres.tls.caSecret | ternary "system" "/etc/halluhunter/tls/postgres-ca/ca.crt" }} }
                {{- if $postgres.tls.certSecret }}
                - { name: PGSSLCERT, value: /etc/halluhunter/tls/postgres/tls.crt }
                - { name: PGSSLKEY, value: /etc/halluhunter/tls/postgres/tls.key }
                {{- end }}
                {{- end }}
              command:
                - sh
                - -euc
                - |
                  cd "$BACKUPS"
                  rm -rf unfinished
                  mkdir unfinished
                  pg_dump --format=custom --file=unfinished/postgres.dump "$POSTGRES_URL"
          {{- include "halluhunter.pod" (dict "root" . "name" "graphs" "service" $settings "configMap" (include "halluhunter.name" (list . "config")) "tls" dict) | nindent 10 }}
              # Old backups are removed only once a new one is whole.
              command:
                - sh
                - -euc
                - |
                  cd "$BACKUPS"
                  halluhunter graph backup unfinished/graphs --config "$CONFIG"
                  mv unfinished "backup-$(date -u +%Y%m%dT%H%M%SZ)"
                  ls -d backup-????????T??????Z | sort -r | tail -n +{{ add1 .Values.backup.keep }} | xargs rm -rf
{{- end }}
