<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="acme.PoolTest" time="0.51" tests="2" errors="1" skipped="0" failures="0">
  <properties>
  </properties>
  <testcase name="inALeakingClass" classname="acme.PoolTest" time="0.036"/>
  <testcase name="acme.PoolTest" classname="acme.PoolTest" time="0.111">
    <error message="left open" type="java.lang.IllegalStateException">java.lang.IllegalStateException: left open
	at acme.PoolTest.close(PoolTest.java:7)
</error>
  </testcase>
</testsuite>