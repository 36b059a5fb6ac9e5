hosts:
  - &worker {name: worker, count: 2, resources: {cpu: 4, memory: 8GiB}, price_per_hour: 1.5}
  - {<<: *worker, name: fast, count: 1, cpu_factor: 2, label: x(exclusive=false)}
traces: [{file: jobs.csv, load: 1.5, jitter: 10s, seed: 1, only: {users: [a*, bob]}, rename_queues: {old: dev}}]
timezone: Europe/Berlin
targets: ["prod:delay.p95<10m"]
capacity:
  queues:
    - {name: prod, capacity: 70, ordering_policy: fair, maximum_am_resource_percent: 0.5}
    - {name: dev, capacity: 30, user_limit_factor: 4, properties: {user-settings.ann.weight: 0.5}}
  properties: {yarn.resourcemanager.scheduler.monitor.enable: true}
--set capacity.queues.dev.maximum_capacity=100
--set step=10m
# jobs.csv
job,submit,user,queue,stage,after,kind,tasks,duration,cpu,memory
a,2025-03-03 22:00:00,ann,old,am,,master,,,1,1G
a,2025-03-03 22:00:00,ann,old,map,,tasks,7,30m,1,2G
b,2025-03-03 22:05:00,bob,prod,map,,tasks,3,60 70 80,1,2G
b,2025-03-03 22:05:00,bob,prod,reduce,map,gang,2,5m,1,2G
c,2025-03-03 22:06:00,bob,nowhere,map,,tasks,1,5m,1,2G
