# Ten hosts with room for 160 containers of 4 GiB: 112 are guaranteed to prod and 48 to dev.
hosts:
  - {name: worker, count: 10, resources: {cpu: 16, memory: 64GiB}}
traces:
  - {file: jobs.csv}
capacity:
  queues:
    - {name: prod, capacity: 70}
    - {name: dev, capacity: 30, user_limit_factor: 4}  # One user may borrow all that is idle.
