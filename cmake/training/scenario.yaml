# The cluster on which the compiler learns which of the scheduler's branches are the usual ones.
hosts:
  - {name: worker, count: 300, resources: {cpu: 24, memory: 96GiB}}
capacity:
  queues:
    - name: etl
      capacity: 50
      queues:
        - {name: hourly, capacity: 40, user_limit_factor: 5, minimum_user_limit_percent: 20}
        - {name: daily, capacity: 30, user_limit_factor: 8, ordering_policy: fair}
        - {name: weekly, capacity: 20, user_limit_factor: 8, minimum_user_limit_percent: 50}
        - {name: repair, capacity: 10}
    - name: research
      capacity: 30
      queues:
        - {name: vision, capacity: 40, user_limit_factor: 8, ordering_policy: fair}
        - {name: speech, capacity: 35, user_limit_factor: 8, minimum_user_limit_percent: 30}
        - {name: text, capacity: 25, user_limit_factor: 3, ordering_policy: fair}
    - {name: adhoc, capacity: 20, maximum_capacity: 60, user_limit_factor: 2, minimum_user_limit_percent: 10}
