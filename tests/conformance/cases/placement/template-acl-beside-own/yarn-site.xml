<configuration>
<property><name>yarn.acl.enable</name><value>true</value></property>
</configuration>
