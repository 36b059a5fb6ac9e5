<configuration>
  <property><name>yarn.scheduler.maximum-allocation-mb</name><value>16384</value></property>
  <property><name>yarn.scheduler.maximum-allocation-vcores</name><value>8</value></property>
  <property><name>yarn.scheduler.minimum-allocation-mb</name><value>1024</value></property>
  <property><name>yarn.cluster.max-application-priority</name><value>10</value></property>
  <property><name>yarn.resourcemanager.nodemanagers.heartbeat-interval-ms</name><value>3000</value></property>
</configuration>
