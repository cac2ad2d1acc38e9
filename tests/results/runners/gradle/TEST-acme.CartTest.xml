<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="acme.CartTest" tests="8" skipped="0" failures="1" errors="0" timestamp="2026-12-27T13:26:20.845Z" hostname="ci" time="2.69">
  <properties/>
  <testcase name="steady()" classname="acme.CartTest" time="0.454"/>
  <testcase name="adds a discount (10%)" classname="acme.CartTest" time="0.012"/>
  <testcase name="weighs 0 kg" classname="acme.CartTest" time="0.665">
    <failure message="org.opentest4j.AssertionFailedError: expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError">org.opentest4j.AssertionFailedError: expected: &lt;true&gt; but was: &lt;false&gt;
	at worker.org.gradle.process.internal.worker.GradleWorkerMain.main(GradleWorkerMain.java:74)
</failure>
  </testcase>
  <testcase name="weighs 2 kg" classname="acme.CartTest" time="0.03"/>
  <testcase name="[1] 1" classname="acme.CartTest" time="0.048"/>
  <testcase name="[2] 2" classname="acme.CartTest" time="0.002"/>
  <testcase name="repetition 1 of 2" classname="acme.CartTest" time="0.018"/>
  <testcase name="repetition 2 of 2" classname="acme.CartTest" time="0.002"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
