<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headway</groupId>
    <artifactId>headway-parent</artifactId>
    <version>0.2.0-SNAPSHOT</version>
  </parent>

  <artifactId>headway-proof</artifactId>
  <description>Simulation, model checking, crashes and outages. Tests only; not published.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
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
      <artifactId>headway-contract-tests</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.headway</groupId>
      <artifactId>headway-testbed</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The simulation runs on the same scheduler as the domain's tests. -->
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
                <source>../domain/src/test-shared/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- The tests of bounded memory rely on this limit. -->
          <argLine>-Xmx256m</argLine>
          <excludedGroups>lincheck</excludedGroups>
        </configuration>
        <executions>
          <!-- Lincheck instruments the classes of its JVM, and looks inside comparators. -->
          <execution>
            <id>lincheck</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <argLine>-Xmx3g --add-opens java.base/java.util=ALL-UNNAMED</argLine>
              <groups>lincheck</groups>
              <excludedGroups combine.self="override" />
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
