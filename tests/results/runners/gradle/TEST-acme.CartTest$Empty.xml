<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="when empty" tests="1" skipped="0" failures="0" errors="0" timestamp="2026-12-27T13:26:23.610Z" hostname="ci" time="0.034">
  <properties/>
  <testcase name="inner()" classname="acme.CartTest$Empty" time="0.021"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
