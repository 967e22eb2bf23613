# Everything in one namespace, to try it out. Keys and mutual TLS stay on.
devServers:
  enabled: true

# An upgrade should be able to mend servers that never came up.
migration:
  enabled: false

config:
  targets:
    local: { local-model: HuggingFaceTB/SmolLM2-360M-Instruct }

defaults:
  disruptionBudget: { enabled: false }

services:
  # It downloads the local model at its first question.
  target-gateway:
    env: { HF_HUB_OFFLINE: "0", HALLUHUNTER_MODELS_DIR: /tmp/models }
    tmpSize: 2Gi
    resources:
      limits: { memory: 4Gi }
