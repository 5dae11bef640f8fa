# Prometheus alert rules for Weir's pools. docs/metrics.md says what each means.
groups:
  - name: weir
    rules:
      - alert: WeirPoolStuck
        expr: weir_findings{kind=~"stalled|starvation"} == 1
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "Pool {{ $labels.name }} on {{ $labels.instance }} gets no work done: {{ $labels.kind }}"
          description: The executors endpoint names the tasks that hold its threads.

      - alert: WeirPoolTurnsTasksAway
        expr: |
          sum without (outcome) (rate(weir_tasks_total{outcome=~"rejected|discarded|evicted|expired"}[5m]))
            / rate(weir_tasks_submitted_total[5m]) > 0.01
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Pool {{ $labels.name }} on {{ $labels.instance }} refuses {{ $value | humanizePercentage }} of its tasks"
          description: If run time has risen, a dependency is slow. Otherwise raise max-size, and let adaptive find how many threads help.

      - alert: WeirTasksFail
        expr: |
          sum without (outcome) (rate(weir_tasks_total{outcome=~"failed|timed-out"}[5m]))
            / rate(executor_completed_tasks_total[5m]) > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the tasks of pool {{ $labels.name }} on {{ $labels.instance }} fail"
          description: The log and the executors endpoint have the failures, grouped by task name and exception.

      # The join leaves out other executors, which share Micrometer's names. With no queue the share is NaN.
      - alert: WeirQueueNearlyFull
        expr: |
          executor_queued_tasks / (executor_queued_tasks + executor_queue_remaining_tasks) > 0.8
            and weir_tasks_submitted_total
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The queue of pool {{ $labels.name }} on {{ $labels.instance }} is {{ $value | humanizePercentage }} full"
          description: Tasks wait long, and the next burst will be refused.

      # A deadlock finding can come and go between two scrapes; the counter cannot.
      - alert: WeirPoolDeadlocks
        expr: |
          increase(weir_tasks_rescued_total[15m]) > 0
            or max without (kind) (max_over_time(weir_findings{kind="deadlock"}[15m])) == 1
        labels:
          severity: warning
        annotations:
          summary: "Tasks of pool {{ $labels.name }} on {{ $labels.instance }} waited for tasks queued behind them"
          description: The log has the line of code that waits. Chain the stages, or give the children a pool of their own.

      - alert: WeirCallbacksBlocked
        expr: weir_findings{kind="callbacks-blocked"} == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Every callback thread of pool {{ $labels.name }} on {{ $labels.instance }} is blocked"
          description: Futures that time out or are dropped end late. The executors endpoint names the task whose callbacks block.

      - alert: WeirWorkersStuck
        expr: weir_findings{kind="stuck"} == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "Most workers of pool {{ $labels.name }} on {{ $labels.instance }} are stuck"
          description: The executors endpoint lists the running tasks, and can cancel them.

      - alert: WeirTaskMostlyFails
        expr: weir_findings{kind="failing"} == 1
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "Most runs of one task of pool {{ $labels.name }} on {{ $labels.instance }} fail"
          description: The executors endpoint names the task and its exception.

      - alert: WeirBacklog
        expr: weir_findings{kind="backlog"} == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Pool {{ $labels.name }} on {{ $labels.instance }} gets more work than it does"
          description: More threads help only if the downstream can take more calls. An adaptive pool finds that out.

      - alert: WeirSlowTask
        expr: weir_findings{kind="slow-task"} == 1
        for: 1m
        labels:
          severity: info
        annotations:
          summary: "A task of pool {{ $labels.name }} on {{ $labels.instance }} has run past slow-task-after"
          description: The executors endpoint names it, and can cancel it.

      - alert: WeirPoolPaused
        expr: weir_findings{kind="paused"} == 1
        for: 30m
        labels:
          severity: info
        annotations:
          summary: "Pool {{ $labels.name }} on {{ $labels.instance }} is still paused"
          description: It starts no task until paused is set to false.

      - alert: WeirMaxSizeUnused
        expr: weir_findings{kind="max-unused"} == 1
        for: 10m
        labels:
          severity: info
        annotations:
          summary: "Tasks wait in pool {{ $labels.name }} on {{ $labels.instance }} while it stays below max-size"
          description: "Set growth: threads-first, or raise core-size."
