<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>a,b</value></property>
  <property><name>yarn.scheduler.capacity.root.a.capacity</name><value>5</value></property>
  <property><name>yarn.scheduler.capacity.root.a.maximum-capacity</name><value>99</value></property>
  <property><name>yarn.scheduler.capacity.root.a.user-limit-factor</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.b.capacity</name><value>95</value></property>
  <property><name>yarn.scheduler.capacity.root.b.user-limit-factor</name><value>1.5</value></property>
</configuration>
