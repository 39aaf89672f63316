<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway-integrations</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>headway-spring-ai</artifactId>
  <description>Conversations as the chat memory of Spring AI.</description>

  <properties>
    <module.name>dev.headway.springai</module.name>
    <shared.tests>../chat-memory/src/test-shared/java</shared.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-chat-memory</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.ai</groupId>
      <artifactId>spring-ai-client-chat</artifactId>
      <version>2.0.2</version>
    </dependency>
  </dependencies>
</project>
