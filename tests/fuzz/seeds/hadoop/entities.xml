<!DOCTYPE configuration [<!ENTITY root "yarn.scheduler.capacity.root">]>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
<property><name>&root;.queues</name><value><![CDATA[a]]></value><final>true</final></property>
<xi:include href="none.xml"><xi:fallback><property name="&root;.a.capacity" value="100"/></xi:fallback></xi:include>
</configuration>
