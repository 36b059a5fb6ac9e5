hosts:
  - {name: worker, count: 6, resources: {cpu: 32, memory: 128GiB}, price_per_hour: 1.20}
traces:
  - {file: jobs.csv}
capacity:
  queues:
    - {name: prod, capacity: 50, user_limit_factor: 4, maximum_am_resource_percent: 0.3}
    - {name: dev, capacity: 50, user_limit_factor: 4, maximum_am_resource_percent: 0.3}
  properties:
    yarn.resourcemanager.scheduler.monitor.enable: true
