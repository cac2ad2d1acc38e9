<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" failures="0" disabled="0" errors="0" time="0." timestamp="2026-12-27T13:21:30.492" name="AllTests">
  <testsuite name="Plain" tests="2" failures="0" disabled="0" skipped="0" errors="0" time="0." timestamp="2026-12-27T13:21:30.492">
    <testcase name="Steady" file="tests.cpp" line="12" status="run" result="completed" time="0." timestamp="2026-12-27T13:21:30.492" classname="Plain" />
    <testcase name="SecondRound" file="tests.cpp" line="13" status="run" result="completed" time="0." timestamp="2026-12-27T13:21:30.492" classname="Plain" />
  </testsuite>
</testsuites>
