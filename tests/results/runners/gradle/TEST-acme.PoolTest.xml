<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="The pool" tests="2" skipped="0" failures="1" errors="0" timestamp="2026-12-27T13:26:23.698Z" hostname="ci" time="0.158">
  <properties/>
  <testcase name="inALeakingClass()" classname="acme.PoolTest" time="0.064"/>
  <testcase name="executionError" classname="acme.PoolTest" time="0.001">
    <failure message="java.lang.IllegalStateException: left open" type="java.lang.IllegalStateException">java.lang.IllegalStateException: left open
	at worker.org.gradle.process.internal.worker.GradleWorkerMain.main(GradleWorkerMain.java:74)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
