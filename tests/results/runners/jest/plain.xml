<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="6" failures="0" errors="0" time="2.897">
  <testsuite name="cart" errors="0" failures="0" skipped="0" timestamp="2026-12-27T13:20:33" time="1.267" tests="3">
    <testcase classname="cart is steady" name="cart is steady" time="0.01">
    </testcase>
    <testcase classname="cart holds 1" name="cart holds 1" time="0.002">
    </testcase>
    <testcase classname="cart holds 2" name="cart holds 2" time="0.001">
    </testcase>
  </testsuite>
  <testsuite name="group" errors="0" failures="0" skipped="0" timestamp="2026-12-27T13:20:34" time="0.236" tests="1">
    <testcase classname="group is in a leaking group" name="group is in a leaking group" time="0.013">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: left open\n    at Object.&lt;anonymous&gt; (PROJECT/group.test.js:2:26)\n    at Promise.finally.completed (TOOLS/jestAdapterInit.js:1834:28)\n    at new Promise (&lt;anonymous&gt;)\n    at callAsyncCircusFn (TOOLS/jestAdapterInit.js:1774:10)\n    at _callCircusHook (TOOLS/jestAdapterInit.js:1136:40)\n    at _runTestsForDescribeBlockOnce (TOOLS/jestAdapterInit.js:1039:7)\n    at _runTestsForDescribeBlock (TOOLS/jestAdapterInit.js:824:5)\n    at _runTestsForDescribeBlockOnce (TOOLS/jestAdapterInit.js:1003:11)\n    at _runTestsForDescribeBlock (TOOLS/jestAdapterInit.js:824:5)\n    at run (TOOLS/jestAdapterInit.js:789:3)\n    at runAndTransformResultsToJestFormat (TOOLS/jestAdapterInit.js:2300:21)\n    at jestAdapter (TOOLS/runner.js:111:19)\n    at runTestInternal (TOOLS/index.js:247:16)\n    at runTest (TOOLS/index.js:315:7)&quot;}</failure>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" timestamp="2026-12-27T13:20:35" time="0.272" tests="1">
    <testcase classname=" is in a leaking file" name=" is in a leaking file" time="0.023">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: left open\n    at Object.&lt;anonymous&gt; (PROJECT/pool.test.js:1:24)\n    at Promise.finally.completed (TOOLS/jestAdapterInit.js:1834:28)\n    at new Promise (&lt;anonymous&gt;)\n    at callAsyncCircusFn (TOOLS/jestAdapterInit.js:1774:10)\n    at _callCircusHook (TOOLS/jestAdapterInit.js:1136:40)\n    at _runTestsForDescribeBlockOnce (TOOLS/jestAdapterInit.js:1039:7)\n    at _runTestsForDescribeBlock (TOOLS/jestAdapterInit.js:824:5)\n    at run (TOOLS/jestAdapterInit.js:789:3)\n    at runAndTransformResultsToJestFormat (TOOLS/jestAdapterInit.js:2300:21)\n    at jestAdapter (TOOLS/runner.js:111:19)\n    at runTestInternal (TOOLS/index.js:247:16)\n    at runTest (TOOLS/index.js:315:7)&quot;}</failure>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" timestamp="2026-12-27T13:20:35" time="0.319" tests="1">
    <testcase classname=" passes at the second try" name=" passes at the second try" time="0.004">
    </testcase>
  </testsuite>
</testsuites>