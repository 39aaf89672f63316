<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway-integrations</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>headway-kinesis</artifactId>
  <description>The change feed on the Kinesis Client Library.</description>

  <properties>
    <module.name>dev.headway.kinesis</module.name>
    <!-- proof/run includes them. -->
    <excludedGroups>long</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-adapter-dynamodb</artifactId>
      <scope>compile</scope>
    </dependency>
    <dependency>
      <groupId>com.amazonaws</groupId>
      <artifactId>dynamodb-streams-kinesis-adapter</artifactId>
      <version>2.0.1</version>
    </dependency>
  </dependencies>
</project>
