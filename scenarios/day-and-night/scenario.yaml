# Trading owns most of the grid by day, and risk by night. Each borrows what the other leaves idle.
hosts:
  - {name: grid, count: 8, resources: {ncpus: 16, maxmem: 64GiB, maxswp: 16GiB, maxtmp: 200GiB}}
traces:
  - {file: jobs.csv}
plans:
  - name: grid
    consumers:
      - name: trading
        owned_hosts: {all: 1}
        reserved: {ncpus: 8, maxmem: 32GiB}  # Never lent, so that a quote never waits.
        reclaim_grace: 1m
        windows: [{name: day, from: "08:00", to: "18:00", owned_hosts: {all: 6}}]
      - name: risk
        owned_hosts: {all: 7}
        reclaim_grace: 10m
        windows: [{name: day, from: "08:00", to: "18:00", owned_hosts: {all: 2}}]
        consumers:
          - {name: var, ratio: 3}
          - {name: backtest, limit: {maxtmp: 400GiB}}
