<configuration>
  <property><name>yarn.resourcemanager.scheduler.monitor.enable</name><value>true</value></property>
  <property><name>yarn.resourcemanager.scheduler.monitor.policies</name><value>org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.AutoCreatedQueueDeletionPolicy</value></property>
  <property><name>hadoop.user.group.static.mapping.overrides</name><value>ann=eng;bob=eng;cy=ops;di=web</value></property>
</configuration>
