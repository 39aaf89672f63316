<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway-parent</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>headway-adapter-inmemory</artifactId>
  <description>Storage on concurrent collections, for tests and as a model adapter.</description>

  <dependencies>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-domain</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-contract-tests</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
