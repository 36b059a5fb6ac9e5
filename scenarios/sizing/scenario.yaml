hosts:
  - {name: worker, count: 6, resources: {cpu: 32, memory: 128GiB}, price_per_hour: 1.20}
  - {name: roomy, count: 0, resources: {cpu: 32, memory: 256GiB}, price_per_hour: 1.70}
traces:
  - {file: jobs.csv}
capacity:
  queues:
    - {name: prod, capacity: 70, user_limit_factor: 2, maximum_am_resource_percent: 0.3}
    - {name: dev, capacity: 30, user_limit_factor: 2, maximum_am_resource_percent: 0.3}
targets: ["prod:delay.p95<10m"]
