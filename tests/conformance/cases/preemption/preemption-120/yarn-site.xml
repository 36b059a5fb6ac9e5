<configuration>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>16384</value></property>
  <property><name>yarn.scheduler.maximum-allocation-vcores</name><value>8</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>1024</value></property>
  <property><name>yarn.resourcemanager.scheduler.monitor.enable</name><value>true</value></property>
  <property><name>yarn.resourcemanager.monitor.capacity.preemption.monitoring_interval</name><value>15000</value></property>
  <property><name>yarn.resourcemanager.monitor.capacity.preemption.natural_termination_factor</name><value>0.5</value></property>
</configuration>
