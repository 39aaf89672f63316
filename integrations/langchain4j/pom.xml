<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway-integrations</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>headway-langchain4j</artifactId>
  <description>Conversations as the chat memory of LangChain4j.</description>

  <properties>
    <module.name>dev.headway.langchain4j</module.name>
    <shared.tests>../chat-memory/src/test-shared/java</shared.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-chat-memory</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.langchain4j</groupId>
      <artifactId>langchain4j</artifactId>
      <version>1.24.0</version>
    </dependency>
  </dependencies>
</project>
