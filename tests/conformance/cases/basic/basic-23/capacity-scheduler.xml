<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>a,b</value></property>
  <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>68</value></property>
  <property><name>yarn.scheduler.capacity.root.a.user-limit-factor</name><value>1.5</value></property>
  <property><name>yarn.scheduler.capacity.root.b.capacity</name><value>32</value></property>
  <property><name>yarn.scheduler.capacity.root.b.maximum-capacity</name><value>74</value></property>
  <property><name>yarn.scheduler.capacity.root.b.user-limit-factor</name><value>-1</value></property>
</configuration>
