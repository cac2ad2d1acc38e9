<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="3" failures="1" disabled="0" errors="0" time="0." timestamp="2026-12-27T13:21:30.448" name="AllTests">
  <testsuite name="Plain" tests="2" failures="1" disabled="0" skipped="0" errors="0" time="0." timestamp="2026-12-27T13:21:30.448">
    <testcase name="Steady" file="tests.cpp" line="12" status="run" result="completed" time="0." timestamp="2026-12-27T13:21:30.448" classname="Plain" />
    <testcase name="SecondRound" file="tests.cpp" line="13" status="run" result="completed" time="0." timestamp="2026-12-27T13:21:30.448" classname="Plain">
      <failure message="tests.cpp:13&#x0A;Expected: (++round) &gt; (1), actual: 1 vs 1&#x0A;" type=""><![CDATA[tests.cpp:13
Expected: (++round) > (1), actual: 1 vs 1
]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="Leaking" tests="1" failures="0" disabled="0" skipped="0" errors="0" time="0." timestamp="2026-12-27T13:21:30.449">
    <testcase name="InALeakingSuite" file="tests.cpp" line="14" status="run" result="completed" time="0." timestamp="2026-12-27T13:21:30.449" classname="Leaking" />
    <testcase name="" status="run" result="completed" classname="" time="0." timestamp="1970-01-01T00:00:00.000">
      <failure message="tests.cpp:9&#x0A;Failed&#x0A;left open&#x0A;" type=""><![CDATA[tests.cpp:9
Failed
left open
]]></failure>
    </testcase>
  </testsuite>
</testsuites>
