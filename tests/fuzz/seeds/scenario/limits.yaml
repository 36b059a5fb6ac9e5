hosts: [{count: 2, cpu_factor: 0.01, resources: {cpu: 100000000, memory: 100000000000}}]
traces: jobs.csv
batch: {policy: conservative}
# jobs.csv
job,submit,tasks,duration,cpu,memory
a,0,5,36500d,100000000,100000000000
b,10000000000,5,36500d,100000000,100000000000
