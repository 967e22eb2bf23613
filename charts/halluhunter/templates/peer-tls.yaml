{{- $hosts := list }}
{{- range $name, $_ := omit (include "halluhunter.topology" . | fromYaml) "evaluator" }}
{{- $hosts = append $hosts (include "halluhunter.name" (list $ $name)) }}
{{- end }}
{{- $secret := include "halluhunter.peerSecret" . }}

{{- if eq .Values.peerTls.source "generate" }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace $secret }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "halluhunter.metadata" (list . "peers") | nindent 2 }}
type: kubernetes.io/tls
data:
  {{- if $kept }}
  {{- toYaml $kept.data | nindent 2 }}
  {{- else }}
  {{- /* The CA's key is dropped, so nobody can issue a second certificate. */}}
  {{- $ca := genCAWithKey (printf "%s-ca" $secret) 3650 (genPrivateKey "ecdsa") }}
  {{- $peer := genSignedCertWithKey $secret nil $hosts 3650 $ca (genPrivateKey "ecdsa") }}
  ca.crt: {{ b64enc $ca.Cert }}
  tls.crt: {{ b64enc $peer.Cert }}
  tls.key: {{ b64enc $peer.Key }}
  {{- end }}

{{- else if eq .Values.peerTls.source "cert-manager" }}
{{- /* Whoever holds a certificate of the CA may call the inner services, so no other workload's issuer will do. */}}
{{- $ca := include "halluhunter.name" (list . "peers-ca") }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "halluhunter.metadata" (list . "self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "halluhunter.metadata" (list . "peers-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: {{ $ca }}
  secretName: {{ $ca }}
  duration: 87600h
  privateKey: { algorithm: ECDSA, rotationPolicy: Never }
  issuerRef: { name: {{ include "halluhunter.name" (list . "self-signed") }} }
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "halluhunter.metadata" (list . "peers-ca") | nindent 2 }}
spec:
  ca: { secretName: {{ $ca }} }
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "halluhunter.metadata" (list . "peers") | nindent 2 }}
spec:
  secretName: {{ $secret }}
  dnsNames: {{ toJson $hosts }}
  usages: [digital signature, server auth, client auth]
  privateKey: { algorithm: ECDSA, rotationPolicy: Always }
  issuerRef: { name: {{ $ca }} }
{{- end }}
