<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway-parent</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>headway-integrations</artifactId>
  <packaging>pom</packaging>
  <description>Headway in other frameworks.</description>

  <modules>
    <module>chat-memory</module>
    <module>spring-ai</module>
    <module>langchain4j</module>
    <module>jackson</module>
    <module>lambda</module>
    <module>kinesis</module>
  </modules>

  <properties>
    <!-- A chat memory names the folder of the tests that they all pass. -->
    <shared.tests>src/test/java</shared.tests>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-adapter-inmemory</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-adapter-dynamodb</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-testbed</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit-junit5</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>../..</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>LICENSE</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <!-- The frameworks have no module descriptors, so these jars only reserve their names. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.0</version>
        <executions>
          <execution>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>../src/test-shared/java</source>
                <source>${shared.tests}</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
