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
        # While its target is being called, even in vain, it is the model that is slow.
        expr: |
          max by (namespace, job, target) (halluhunter_hunt_idle_seconds) > 900
          unless on (namespace, job, target) sum by (namespace, job, target) (rate(halluhunter_target_calls_total[10m])) > 0
        for: 5m
        labels: { severity: page }
        annotations:
          summary: A hunt of {{ $labels.target }} has made no progress for 15 minutes, and that target is not being called.
          runbook_url: docs/runbook.md#halluhunterhuntstuck

      - alert: HalluHunterHuntIdle
        expr: |
          max by (namespace, job, target) (halluhunter_hunt_idle_seconds) > 7200
          and on (namespace, job, target) sum by (namespace, job, target) (rate(halluhunter_target_calls_total[10m])) > 0
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: A hunt of {{ $labels.target }} has made no progress for two hours, though that target is being called.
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

      - alert: HalluHunterConfigRejected
        expr: max by (namespace, job) (halluhunter_config_rejected) == 1
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: The config file is bad. The services run on the old one, and cannot restart.
          runbook_url: docs/runbook.md#halluhunterconfigrejected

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

      - alert: HalluHunterBudgetNearlySpent
        # A budget for all projects has no project label, and one for all targets has no target label.
        expr: max by (namespace, job, project, target) (halluhunter_month_budget_used_ratio) >= 0.9
        for: 5m
        labels: { severity: ticket }
        annotations:
          summary: >-
            The monthly budget of {{ or $labels.project "all projects" }} on {{ or $labels.target "all targets" }}
            is {{ humanizePercentage $value }} spent.
          runbook_url: docs/runbook.md#halluhunterbudgetnearlyspent

  # Two objectives over 30 days: 99.5% of API calls meet no server error, and hunts are not stalled for 99% of their
  # running time. A burn rate of 1 spends the error budget in exactly 30 days. Each alert needs a long window, to show
  # that much is spent, and a short one, to show that it still goes on.
  - name: halluhunter-objectives
    rules:
      - record: job:halluhunter_api_calls:rate5m
        expr: sum by (namespace, job) (rate(halluhunter_rpc_requests_total{service=~"evaluator|"}[5m]))
      - record: job:halluhunter_api_errors:rate5m
        # The second half makes it 0, and not missing, before the first error.
        expr: |
          sum by (namespace, job) (
            rate(halluhunter_rpc_requests_total{service=~"evaluator|", code=~"internal|unavailable|deadline_exceeded"}[5m])
          )
          or 0 * job:halluhunter_api_calls:rate5m
      - record: job:halluhunter_hunts_running:sum
        expr: sum by (namespace, job) (max by (namespace, job, target) (halluhunter_hunts{state="running"}))
      - record: job:halluhunter_hunts_stalled:sum
        expr: sum by (namespace, job) (max by (namespace, job, target) (halluhunter_hunts_stalled))

      - record: job:halluhunter_api_burn:5m
        expr: sum_over_time(job:halluhunter_api_errors:rate5m[5m]) / sum_over_time(job:halluhunter_api_calls:rate5m[5m]) / 0.005
      - record: job:halluhunter_api_burn:30m
        expr: sum_over_time(job:halluhunter_api_errors:rate5m[30m]) / sum_over_time(job:halluhunter_api_calls:rate5m[30m]) / 0.005
      - record: job:halluhunter_api_burn:1h
        expr: sum_over_time(job:halluhunter_api_errors:rate5m[1h]) / sum_over_time(job:halluhunter_api_calls:rate5m[1h]) / 0.005
      - record: job:halluhunter_api_burn:6h
        expr: sum_over_time(job:halluhunter_api_errors:rate5m[6h]) / sum_over_time(job:halluhunter_api_calls:rate5m[6h]) / 0.005
      - record: job:halluhunter_api_burn:3d
        expr: sum_over_time(job:halluhunter_api_errors:rate5m[3d]) / sum_over_time(job:halluhunter_api_calls:rate5m[3d]) / 0.005

      - record: job:halluhunter_progress_burn:5m
        expr: sum_over_time(job:halluhunter_hunts_stalled:sum[5m]) / sum_over_time(job:halluhunter_hunts_running:sum[5m]) / 0.01
      - record: job:halluhunter_progress_burn:30m
        expr: sum_over_time(job:halluhunter_hunts_stalled:sum[30m]) / sum_over_time(job:halluhunter_hunts_running:sum[30m]) / 0.01
      - record: job:halluhunter_progress_burn:1h
        expr: sum_over_time(job:halluhunter_hunts_stalled:sum[1h]) / sum_over_time(job:halluhunter_hunts_running:sum[1h]) / 0.01
      - record: job:halluhunter_progress_burn:6h
        expr: sum_over_time(job:halluhunter_hunts_stalled:sum[6h]) / sum_over_time(job:halluhunter_hunts_running:sum[6h]) / 0.01
      - record: job:halluhunter_progress_burn:3d
        expr: sum_over_time(job:halluhunter_hunts_stalled:sum[3d]) / sum_over_time(job:halluhunter_hunts_running:sum[3d]) / 0.01

      - alert: HalluHunterApiFastBurn
        # It takes ten errors, so that one failed call on a quiet night wakes nobody.
        expr: |
          (job:halluhunter_api_burn:1h > 14.4 and job:halluhunter_api_burn:5m > 14.4
            or job:halluhunter_api_burn:6h > 6 and job:halluhunter_api_burn:30m > 6)
          and avg_over_time(job:halluhunter_api_errors:rate5m[1h]) * 3600 >= 10
        for: 5m
        labels: { severity: page }
        annotations:
          summary: Server errors of the API would spend 30 days' error budget in under 5 days.
          runbook_url: docs/runbook.md#halluhunterapifastburn

      - alert: HalluHunterApiSlowBurn
        expr: |
          job:halluhunter_api_burn:3d > 1 and job:halluhunter_api_burn:6h > 1
          and avg_over_time(job:halluhunter_api_errors:rate5m[6h]) * 21600 >= 10
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: Server errors of the API are over the objective, in the last 3 days and in the last 6 hours.
          runbook_url: docs/runbook.md#halluhunterapislowburn

      - alert: HalluHunterProgressFastBurn
        expr: |
          (job:halluhunter_progress_burn:1h > 14.4 and job:halluhunter_progress_burn:5m > 14.4
            or job:halluhunter_progress_burn:6h > 6 and job:halluhunter_progress_burn:30m > 6)
        for: 10m
        labels: { severity: page }
        annotations:
          summary: Stalled hunts would spend 30 days' error budget in under 5 days.
          runbook_url: docs/runbook.md#halluhunterprogressfastburn

      - alert: HalluHunterProgressSlowBurn
        expr: |
          job:halluhunter_progress_burn:3d > 1 and job:halluhunter_progress_burn:6h > 1
        for: 1h
        labels: { severity: ticket }
        annotations:
          summary: Stalled hunts are over the objective, in the last 3 days and in the last 6 hours.
          runbook_url: docs/runbook.md#halluhunterprogressslowburn
