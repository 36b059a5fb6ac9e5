hosts:
  - {name: old, count: 2, rack: r1, group: compute, type: X86_64, model: E5_2650,
     resources: {cpu: 4, memory: 16GiB, swap: 4GiB, tmp: 100GiB}}
  - {name: new, count: 2, rack: r2, group: compute, type: X86_64, model: EPYC7313, cpu_factor: 2,
     resources: {cpu: 12, memory: 64GiB, swap: 4GiB, tmp: 400GiB}}
  - {name: login, rack: r1, resources: {cpu: 4, memory: 16GiB}, background: {run_queue: 1.5, ls: 12, it: 0}}
host_groups:
  - {name: fast, members: [compute, ~old-1, ~old-2]}
outages: outages.csv
traces: jobs.csv
plans:
  - groups: [compute]
    consumers: [{name: default}]
