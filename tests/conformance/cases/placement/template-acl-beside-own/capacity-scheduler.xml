<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>a,u</value></property>
<property><name>yarn.scheduler.capacity.root.a.capacity</name><value>20</value></property>
<property><name>yarn.scheduler.capacity.root.u.capacity</name><value>80</value></property>
<property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:%user:root.u.%user</value></property>
<property><name>yarn.scheduler.capacity.root.u.auto-queue-creation-v2.enabled</name><value>true</value></property>
<property><name>yarn.scheduler.capacity.root.u.auto-queue-creation-v2.max-queues</name><value>99999</value></property>
<property><name>yarn.scheduler.capacity.root.acl_submit_applications</name><value> </value></property>
<property><name>yarn.scheduler.capacity.root.acl_administer_queue</name><value> </value></property>
<property><name>yarn.scheduler.capacity.root.u.auto-queue-creation-v2.template.acl_submit_applications</name><value>ann</value></property>
<property><name>yarn.scheduler.capacity.root.u.ann.acl_submit_applications</name><value>bob</value></property>
<property><name>yarn.scheduler.capacity.root.u.bob.acl_submit_applications</name><value>bob</value></property>
</configuration>
