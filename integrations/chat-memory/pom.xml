<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway-integrations</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>headway-chat-memory</artifactId>
  <description>What the chat memories of all frameworks share.</description>

  <properties>
    <module.name>dev.headway.chatmemory</module.name>
    <shared.tests>../chat-memory/src/test-shared/java</shared.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-domain</artifactId>
    </dependency>
  </dependencies>
</project>
