global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [halluhunter/rules.yaml]
scrape_configs:
  - job_name: halluhunter
    # By DNS, so that it finds the replicas of `--scale`.
    dns_sd_configs:
      - names: [kg, question-gen, target-gateway, judge, evaluator, audit]
        type: A
        port: 9464
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: service }
