apiVersion: 1
providers:
  - name: HalluHunter
    folder: HalluHunter
    type: file
    options: { path: /etc/grafana/halluhunter }
