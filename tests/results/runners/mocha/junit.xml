<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Mocha Tests" time="0.104" tests="5" failures="2">
  <testsuite name="Root Suite" timestamp="2026-12-27T13:26:42" tests="0" time="0.000" failures="0">
  </testsuite>
  <testsuite name="cart" timestamp="2026-12-27T13:26:42" tests="1" file="PROJECT/test/cart.js" time="0.004" failures="0">
    <testcase name="cart is steady" time="0.000" classname="is steady">
    </testcase>
  </testsuite>
  <testsuite name="pool" timestamp="2026-12-27T13:26:42" tests="1" file="PROJECT/test/cart.js" time="0.000" failures="0">
    <testcase name="pool is last" time="0.000" classname="is last">
    </testcase>
  </testsuite>
  <testsuite name="inner" timestamp="2026-12-27T13:26:42" tests="1" file="PROJECT/test/cart.js" time="0.013" failures="1">
    <testcase name="pool inner is in a leaking group" time="0.000" classname="is in a leaking group">
    </testcase>
    <testcase name="pool &quot;after all&quot; hook for &quot;is last&quot;" time="0.000" classname="&quot;after all&quot; hook for &quot;is last&quot;">
      <failure message="left open" type="Error"><![CDATA[Error: left open
    at Context.<anonymous> (test/cart.js:6:23)
    at process.processImmediate (node:internal/timers:483:21)]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="handle" timestamp="2026-12-27T13:26:42" tests="1" file="PROJECT/test/cart.js" time="0.001" failures="1">
    <testcase name="handle leaks" time="0.000" classname="leaks">
    </testcase>
    <testcase name="handle &quot;after each&quot; hook: close for &quot;leaks&quot;" time="0.000" classname="&quot;after each&quot; hook: close for &quot;leaks&quot;">
      <failure message="left open" type="Error"><![CDATA[Error: left open
    at process.processImmediate (node:internal/timers:483:21)]]></failure>
    </testcase>
  </testsuite>
  <testsuite name="tries" timestamp="2026-12-27T13:26:42" tests="1" file="PROJECT/test/tries.js" time="0.076" failures="0">
    <testcase name="tries passes at the second try" time="0.000" classname="passes at the second try">
    </testcase>
  </testsuite>
</testsuites>