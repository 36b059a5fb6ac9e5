hosts:
  - {name: worker, count: 8, resources: {cpu: 32, memory: 128GiB}}
traces:
  - {file: jobs.csv}
capacity:
  config: [conf/]
targets: ["prod:delay.p95<30m"]
