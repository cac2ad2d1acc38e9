<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" name="acme.CartTest" time="0.001" tests="3" errors="0" skipped="0" failures="1">
  <properties>
  </properties>
  <testcase name="steady" classname="acme.CartTest" time="0"/>
  <testcase name="secondTry" classname="acme.CartTest" time="0">
    <flakyFailure type="java.lang.AssertionError">
      <stackTrace>java.lang.AssertionError
	at acme.CartTest.secondTry(CartTest.java:12)
</stackTrace>
    </flakyFailure>
  </testcase>
</testsuite>