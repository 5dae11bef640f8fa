# promtool test rules alerts.test.yml
# Each test has a pool that must raise the alert beside pools that come close and must not.
rule_files: [alerts.yml]

tests:
  - name: a lasting stall pages, and a short one or a full pool does not
    interval: 1m
    input_series:
      - {series: 'weir_findings{instance="a", name="orders", kind="stalled"}', values: 0 1 1 1 0}
      - {series: 'weir_findings{instance="a", name="brief", kind="starvation"}', values: 0 0 1 0 0}
      - {series: 'weir_findings{instance="a", name="full", kind="saturated"}', values: 1 1 1 1 1}
    alert_rule_test:
      - alertname: WeirPoolStuck
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, name: orders, kind: stalled}
            exp_annotations:
              summary: "Pool orders on a gets no work done: stalled"
              description: The executors endpoint names the tasks that hold its threads.
      - {alertname: WeirPoolStuck, eval_time: 4m, exp_alerts: []}

  - name: rejected and expired tasks add up, and cancelled ones do not count
    interval: 1m
    input_series:
      - {series: 'weir_tasks_submitted_total{instance="a", name="orders"}', values: 0+1000x15}
      - {series: 'weir_tasks_total{instance="a", name="orders", outcome="rejected"}', values: 0+8x15}
      - {series: 'weir_tasks_total{instance="a", name="orders", outcome="expired"}', values: 0+7x15}
      - {series: 'weir_tasks_submitted_total{instance="a", name="calm"}', values: 0+1000x15}
      - {series: 'weir_tasks_total{instance="a", name="calm", outcome="rejected"}', values: 0+8x15}
      - {series: 'weir_tasks_total{instance="a", name="calm", outcome="cancelled"}', values: 0+500x15}
      - {series: 'weir_tasks_submitted_total{instance="a", name="idle"}', values: 9x15}
      - {series: 'weir_tasks_total{instance="a", name="idle", outcome="rejected"}', values: 9x15}
    alert_rule_test:
      - {alertname: WeirPoolTurnsTasksAway, eval_time: 4m, exp_alerts: []}
      - alertname: WeirPoolTurnsTasksAway
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: orders}
            exp_annotations:
              summary: Pool orders on a refuses 1.5% of its tasks
              description: If run time has risen, a dependency is slow. Otherwise raise max-size, and let adaptive find how many threads help.

  - name: failures and timeouts count against the tasks that ran
    interval: 1m
    input_series:
      - {series: 'executor_completed_tasks_total{instance="a", name="orders"}', values: 0+100x15}
      - {series: 'weir_tasks_total{instance="a", name="orders", outcome="failed"}', values: 0+4x15}
      - {series: 'weir_tasks_total{instance="a", name="orders", outcome="timed-out"}', values: 0+4x15}
      - {series: 'executor_completed_tasks_total{instance="a", name="calm"}', values: 0+100x15}
      - {series: 'weir_tasks_total{instance="a", name="calm", outcome="failed"}', values: 0+4x15}
    alert_rule_test:
      - alertname: WeirTasksFail
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: orders}
            exp_annotations:
              summary: 8% of the tasks of pool orders on a fail
              description: The log and the executors endpoint have the failures, grouped by task name and exception.

  - name: a nearly full queue warns, but not a hand-off pool or someone else's
    interval: 1m
    input_series:
      - {series: 'weir_tasks_submitted_total{instance="a", name="orders"}', values: 1x10}
      - {series: 'executor_queued_tasks{instance="a", name="orders"}', values: 90x10}
      - {series: 'executor_queue_remaining_tasks{instance="a", name="orders"}', values: 10x10}
      - {series: 'weir_tasks_submitted_total{instance="a", name="hand-off"}', values: 1x10}
      - {series: 'executor_queued_tasks{instance="a", name="hand-off"}', values: 0x10}
      - {series: 'executor_queue_remaining_tasks{instance="a", name="hand-off"}', values: 0x10}
      - {series: 'executor_queued_tasks{instance="a", name="applicationTaskExecutor"}', values: 90x10}
      - {series: 'executor_queue_remaining_tasks{instance="a", name="applicationTaskExecutor"}', values: 10x10}
    alert_rule_test:
      - alertname: WeirQueueNearlyFull
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: orders}
            exp_annotations:
              summary: The queue of pool orders on a is 90% full
              description: Tasks wait long, and the next burst will be refused.

  - name: a deadlock warns once for a while, whether it was rescued or failed
    interval: 1m
    input_series:
      - {series: 'weir_tasks_rescued_total{instance="a", name="rescued"}', values: 0 0 1x30}
      - {series: 'weir_findings{instance="a", name="rescued", kind="deadlock"}', values: 0x32}
      - {series: 'weir_tasks_rescued_total{instance="a", name="failed"}', values: 0x32}
      - {series: 'weir_findings{instance="a", name="failed", kind="deadlock"}', values: 0 0 1 0x29}
    alert_rule_test:
      - alertname: WeirPoolDeadlocks
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: rescued}
            exp_annotations:
              summary: Tasks of pool rescued on a waited for tasks queued behind them
              description: &advice The log has the line of code that waits. Chain the stages, or give the children a pool of their own.
          - exp_labels: {severity: warning, instance: a, name: failed}
            exp_annotations:
              summary: Tasks of pool failed on a waited for tasks queued behind them
              description: *advice
      - {alertname: WeirPoolDeadlocks, eval_time: 25m, exp_alerts: []}

  - name: blocked callbacks warn once they have lasted, and do not page
    interval: 1m
    input_series:
      - {series: 'weir_findings{instance="a", name="orders", kind="callbacks-blocked"}', values: 0 1 1 1 0}
      - {series: 'weir_findings{instance="a", name="brief", kind="callbacks-blocked"}', values: 0 0 1 0 0}
      - {series: 'weir_findings{instance="a", name="full", kind="saturated"}', values: 1 1 1 1 1}
    alert_rule_test:
      - alertname: WeirCallbacksBlocked
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: orders, kind: callbacks-blocked}
            exp_annotations:
              summary: Every callback thread of pool orders on a is blocked
              description: Futures that time out or are dropped end late. The executors endpoint names the task whose callbacks block.
      - {alertname: WeirPoolStuck, eval_time: 2m, exp_alerts: []}
      - {alertname: WeirCallbacksBlocked, eval_time: 4m, exp_alerts: []}

  - name: an unused maximum is reported once it has lasted
    interval: 1m
    input_series:
      - {series: 'weir_findings{instance="a", name="orders", kind="max-unused"}', values: 1x15}
    alert_rule_test:
      - {alertname: WeirMaxSizeUnused, eval_time: 9m, exp_alerts: []}
      - alertname: WeirMaxSizeUnused
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: info, instance: a, name: orders, kind: max-unused}
            exp_annotations:
              summary: Tasks wait in pool orders on a while it stays below max-size
              description: "Set growth: threads-first, or raise core-size."

  - name: stuck is reported once it has lasted
    interval: 1m
    input_series:
      - {series: 'weir_findings{instance="a", name="orders", kind="stuck"}', values: 0 1x2}
    alert_rule_test:
      - {alertname: WeirWorkersStuck, eval_time: 1m, exp_alerts: []}
      - alertname: WeirWorkersStuck
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: orders, kind: stuck}
            exp_annotations:
              summary: Most workers of pool orders on a are stuck
              description: The executors endpoint lists the running tasks, and can cancel them.

  - name: failing is reported once it has lasted
    interval: 1m
    input_series:
      - {series: 'weir_findings{instance="a", name="orders", kind="failing"}', values: 0 1x3}
    alert_rule_test:
      - {alertname: WeirTaskMostlyFails, eval_time: 2m, exp_alerts: []}
      - alertname: WeirTaskMostlyFails
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: orders, kind: failing}
            exp_annotations:
              summary: Most runs of one task of pool orders on a fail
              description: The executors endpoint names the task and its exception.

  - name: backlog is reported once it has lasted
    interval: 1m
    input_series:
      - {series: 'weir_findings{instance="a", name="orders", kind="backlog"}', values: 0 1x6}
    alert_rule_test:
      - {alertname: WeirBacklog, eval_time: 5m, exp_alerts: []}
      - alertname: WeirBacklog
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, name: orders, kind: backlog}
            exp_annotations:
              summary: Pool orders on a gets more work than it does
              description: More threads help only if the downstream can take more calls. An adaptive pool finds that out.

  - name: slow-task is reported once it has lasted
    interval: 1m
    input_series:
      - {series: 'weir_findings{instance="a", name="orders", kind="slow-task"}', values: 0 1x2}
    alert_rule_test:
      - {alertname: WeirSlowTask, eval_time: 1m, exp_alerts: []}
      - alertname: WeirSlowTask
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: info, instance: a, name: orders, kind: slow-task}
            exp_annotations:
              summary: A task of pool orders on a has run past slow-task-after
              description: The executors endpoint names it, and can cancel it.

  - name: paused is reported once it has lasted
    interval: 1m
    input_series:
      - {series: 'weir_findings{instance="a", name="orders", kind="paused"}', values: 0 1x31}
    alert_rule_test:
      - {alertname: WeirPoolPaused, eval_time: 30m, exp_alerts: []}
      - alertname: WeirPoolPaused
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: info, instance: a, name: orders, kind: paused}
            exp_annotations:
              summary: Pool orders on a is still paused
              description: It starts no task until paused is set to false.
