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

  <profiles>
    <!-- PIT mutates the domain, and runs its tests and this adapter's. -->
    <profile>
      <id>mutation</id>
      <properties>
        <mutation.classes>dev.headway.*</mutation.classes>
      </properties>
      <dependencies>
        <dependency>
          <groupId>net.jqwik</groupId>
          <artifactId>jqwik</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.pitest</groupId>
            <artifactId>pitest-maven</artifactId>
            <version>1.22.1</version>
            <dependencies>
              <dependency>
                <groupId>org.pitest</groupId>
                <artifactId>pitest-junit5-plugin</artifactId>
                <version>1.2.3</version>
              </dependency>
            </dependencies>
            <executions>
              <execution>
                <phase>test</phase>
                <goals>
                  <goal>mutationCoverage</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <crossModule>true</crossModule>
              <parseSurefireConfig>false</parseSurefireConfig>
              <parseSurefireArgLine>false</parseSurefireArgLine>
              <additionalClasspathElements>
                <element>${project.basedir}/../domain/target/test-classes</element>
              </additionalClasspathElements>
              <targetClasses>${mutation.classes}</targetClasses>
              <excludedClasses>dev.headway.contract.*,dev.headway.inmemory.*</excludedClasses>
              <targetTests>dev.headway.*</targetTests>
              <excludedTestClasses>*.InMemoryTransactionContractTest*,*.BoundedMemoryTest*,*.FleetTest*,dev.headway.contract.*</excludedTestClasses>
              <excludedGroups>sweep</excludedGroups>
              <!-- The tests mostly wait, so there are more threads than cores. -->
              <threads>10</threads>
              <!-- So that a test which shares its core, or is its JVM's first, is not taken for one that hangs. -->
              <timeoutFactor>4</timeoutFactor>
              <timeoutConstant>10000</timeoutConstant>
              <!-- The last of these turns on ListWithoutRunning and IntactRecords. -->
              <jvmArgs>-XX:TieredStopAtLevel=1,-XX:+UseSerialGC,-Xms512m,-Xmx512m,-XX:ErrorFile=target/crash-%p.log,-Djqwik.database=,-Djunit.jupiter.extensions.autodetection.enabled=true</jvmArgs>
              <outputFormats>HTML,XML</outputFormats>
              <mutationThreshold>85</mutationThreshold>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
