# .ci/monitoring puts the panel's query in the place of BUSY_SHARE, and runs this with promtool.
evaluation_interval: 1s
tests:
  - name: a pool whose threads are all stuck is fully busy, and no more than that when its tasks end
    interval: 1s
    input_series:
      - {series: 'executor_pool_max_threads{job="demo", instance="a", name="orders"}', values: 4x30}
      - {series: 'executor_active_threads{job="demo", instance="a", name="orders"}', values: 4x30}
      - {series: 'weir_task_run_seconds_sum{job="demo", instance="a", name="orders"}', values: 0x19 80x10}
    promql_expr_test:
      - {expr: BUSY_SHARE, eval_time: 15s, exp_samples: [{labels: '{job="demo", instance="a", name="orders"}', value: 1}]}
      - {expr: BUSY_SHARE, eval_time: 21s, exp_samples: [{labels: '{job="demo", instance="a", name="orders"}', value: 1}]}
