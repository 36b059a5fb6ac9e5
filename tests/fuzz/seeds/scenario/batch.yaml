hosts:
  - {count: 2, resources: {cpu: 4, memory: 16GiB}, thresholds: {r1m: 2/3}, background: {run_queue: 0.5, ls: 2}}
traces: [{file: jobs.csv, from: 0, to: 9h, warm_up: 1s}]
batch:
  policy: easy
  kill_at_limit: true
  load_check: 1m
  default_queue: low
  queues:
    - {name: high, priority: 2, preempt: suspend, maximum_limit: 4h, slots_per_user: 8}
    - {name: low, default_limit: 2h, fair_share: {half_life: 1d, shares: {ann: 2}}, thresholds: {mem: 100/10}}
--set batch.queues.low.groups=[all]
# jobs.csv
job,submit,user,queue,kind,tasks,duration,limit,cpu,memory,cpu_used,memory_used
a,0,ann,low,gang,6,1h,2h,1,1G,1,512M
b,10m,bob,high,gang,4,20m,10m,1,1G,,
c,11m,bob,low,tasks,3,5m,,2,2G,0.5,1G
