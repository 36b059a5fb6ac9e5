hosts: [{count: 2, resources: {cpu: 4, memory: 16GiB, gpu: 1}}]
traces: jobs.csv
recorded: {}
# jobs.csv
job,submit,queue,tasks,duration,cpu,memory,gpu,recorded_start,recorded_end
a,0,p.q,3,100,1,1G,0,10,200
b,5,r,1,50,2,1G,1,20,70
