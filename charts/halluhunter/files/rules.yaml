# A release is a namespace and a job. Gauges are alike on every replica, so rules take their max; counters are summed.
# severity is page or ticket. An alert about one target also has that target's owner, if it has one.
groups:
  - name: halluhunter-pipeline
    rules:
      - alert: HalluHunterApiDown
        # It looks an hour back, because a pod that is gone has no `up`. One process for all six has no service.
        expr: |
          (
            group by (namespace, job) (last_over_time(up{job=~"halluhunter.*"}[1h]))
            unless on (namespace, job) halluhunter_ready{service=~"evaluator|"} == 1
          )
          or absent_over_time(up{job=~"halluhunter.*"}[1h])
        for: 5m
        labels: { severity: page }
        annotations:
          summary: No evaluator is ready, so the API is down and no hunt runs.
          runbook_url: docs/runbook.md#halluhunterapidown

      - alert: HalluHunterHuntStuck
        # While models are being called, even in vain, it is they that are slow.
        expr: |
          max by (namespace, job, target) (halluhunter_hunt_idle_seconds) > 900
          unless on (namespace, job) sum by (namespace, job) (rate(halluhunter_target_calls_total[10m])) > 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: A hunt of {{ $labels.target }} has made no progress for 15 minutes, and no model is being called.
          runbook_url: docs/runbook.md#halluhunterhuntstuck

      - alert: HalluHunterHuntIdle
        expr: |
          max by (namespace, job, target) (halluhunter_hunt_idle_seconds) > 7200
          and on (namespace, job) sum by (namespace, job) (rate(halluhunter_target_calls_total[10m])) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: A hunt of {{ $labels.target }} has made no progress for two hours, though models are being called.
          runbook_url: docs/runbook.md#halluhunterhuntidle

      - alert: HalluHunterServiceDown
        expr: |
          group by (namespace, job, service) (last_over_time(up{job=~"halluhunter.*", service!~"evaluator|"}[1h]))
          unless on (namespace, job, service) halluhunter_ready == 1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: No replica of {{ $labels.service }} is ready.
          runbook_url: docs/runbook.md#halluhunterservicedown

      - alert: HalluHunterScheduleMissed
        expr: |
          time() - max by (namespace, job, schedule, target) (halluhunter_schedule_next_timestamp_seconds) > 300
          or max by (namespace, job, schedule, target) (halluhunter_schedule_last_outcome{outcome=~"skipped|failed"}) == 1
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: The schedule {{ $labels.schedule }} started no hunt when it was last due.
          runbook_url: docs/runbook.md#halluhunterschedulemissed

      - alert: HalluHunterLagGrowing
        expr: |
          max by (namespace, job, topic, consumer) (halluhunter_consumer_lag_messages) > 1000
          and
            max by (namespace, job, topic, consumer) (halluhunter_consumer_lag_messages)
            > max by (namespace, job, topic, consumer) (halluhunter_consumer_lag_messages offset 10m)
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.consumer }} keeps falling behind on {{ $labels.topic }}."
          runbook_url: docs/runbook.md#halluhunterlaggrowing

      - alert: HalluHunterDeadLetters
        # The second half is for a replica that counted one before its first scrape.
        expr: |
          sum by (namespace, job, topic) (
            increase(halluhunter_dead_letters_total[30m]) > 0
            or (halluhunter_dead_letters_total > 0 unless halluhunter_dead_letters_total offset 30m)
          )
        labels: { severity: ticket }
        annotations:
          summary: Messages on {{ $labels.topic }} could not be handled.
          runbook_url: docs/runbook.md#halluhunterdeadletters

      - alert: HalluHunterGaugesMissing
        expr: max by (namespace, job, service) (halluhunter_gauges_complete and halluhunter_ready == 1) == 0
        for: 15m
        labels: { severity: ticket }
        annotations:
          summary: A service is ready but cannot read its gauges, so alerts that need them cannot fire.
          runbook_url: docs/runbook.md#halluhuntergaugesmissing

  - name: halluhunter-targets
    rules:
      # Exactly one series for each target: while two configs roll, while no gateway answers, and with no owner.
      - record: target:halluhunter_owner:info
        expr: |
          topk by (namespace, job, target) (1, group by (namespace, job, target, owner) (halluhunter_target_info))
          or on (namespace, job, target)
          topk by (namespace, job, target) (1,
            group by (namespace, job, target, owner) (last_over_time(halluhunter_target_info[1h]))
          )
          or on (namespace, job, target)
          group by (namespace, job, target) (
            halluhunter_target_accuracy_ratio or halluhunter_target_gate_state or halluhunter_target_calls_total
          )

      - alert: HalluHunterAccuracyDropped
        # The two 95% intervals do not overlap. A target that nobody hunts any more stops alerting after a week.
        expr: |
          (
            max by (namespace, job, target) (halluhunter_target_accuracy_ratio{bound="high"})
            < max by (namespace, job, target) (halluhunter_target_previous_accuracy_ratio{bound="low"})
            unless time() - max by (namespace, job, target) (halluhunter_target_last_finished_timestamp_seconds) > 7 * 86400
          )
          * on (namespace, job, target) group_left (owner) target:halluhunter_owner:info
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.target }} is less accurate than in the run before, by more than chance."
          runbook_url: docs/runbook.md#halluhunteraccuracydropped

      - alert: HalluHunterGateFailed
        expr: |
          (
            max by (namespace, job, target) (halluhunter_target_gate_state{state=~"failed|unmeasured"}) == 1
            unless time() - max by (namespace, job, target) (halluhunter_target_last_finished_timestamp_seconds) > 7 * 86400
          )
          * on (namespace, job, target) group_left (owner) target:halluhunter_owner:info
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: "{{ $labels.target }} did not pass its latest gate."
          runbook_url: docs/runbook.md#halluhuntergatefailed

      - alert: HalluHunterProviderFailing
        # Throttling is no failure. An outage pauses a hunt within seconds, and then there are no calls to count.
        expr: |
          (
            (
              sum by (namespace, job, target) (increase(halluhunter_target_calls_total{outcome="failed"}[10m])) >= 10
            )
            / sum by (namespace, job, target) (increase(halluhunter_target_calls_total{outcome!="throttled"}[10m])) > 0.25
            or max by (namespace, job, target) (halluhunter_target_blocked{cause=~"outage|key|other"}) == 1
          )
          * on (namespace, job, target) group_left (owner) target:halluhunter_owner:info
        for: 10m
        labels: { severity: ticket }
        annotations:
          summary: Calls to {{ $labels.target }} are failing, or have paused a hunt.
          runbook_url: docs/runbook.md#halluhunterproviderfailing

      - alert: HalluHunterQuotaSpent
        expr: |
          (max by (namespace, job, target) (halluhunter_target_blocked{cause="quota"}) == 1)
          * on (namespace, job, target) group_left (owner) target:halluhunter_owner:info
        for: 2m
        labels: { severity: ticket }
        annotations:
          summary: The quota of {{ $labels.target }} is spent, and a hunt is paused.
          runbook_url: docs/runbook.md#halluhunterquotaspent
