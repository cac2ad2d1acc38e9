<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="0" disabled="0" errors="0" time="0." timestamp="2026-12-27T13:21:30.469" name="AllTests">
  <testsuite name="Plain" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0." timestamp="2026-12-27T13:21:30.469">
    <testcase name="Steady" file="tests.cpp" line="12" status="run" result="completed" time="0." timestamp="2026-12-27T13:21:30.469" classname="Plain" />
  </testsuite>
  <testsuite name="NonTestSuiteFailure" tests="1" failures="1" disabled="0" skipped="0" errors="0" time="0." timestamp="1970-01-01T00:00:00.000">    <testcase name="" status="run" result="completed" classname="" time="0." timestamp="1970-01-01T00:00:00.000">
      <failure message="tests.cpp:4&#x0A;Value of: getenv(&quot;LEAK&quot;)&#x0A;  Actual: true&#x0A;Expected: false&#x0A;" type=""><![CDATA[tests.cpp:4
Value of: getenv("LEAK")
  Actual: true
Expected: false
]]></failure>
    </testcase>
  </testsuite>
</testsuites>
