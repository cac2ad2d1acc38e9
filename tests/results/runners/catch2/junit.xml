<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="tests" errors="0" failures="3" skipped="0" tests="12" hostname="tbd" time="0.000" timestamp="2026-12-27T13:24:16Z">
    <properties>
      <property name="random-seed" value="3132118123"/>
    </properties>
    <testcase classname="tests.global" name="plain" time="0.000" status="run"/>
    <testcase classname="tests.global" name="plain text" time="0.000" status="run">
      <failure message="0" type="CHECK">
FAILED:
  CHECK( 0 )
at tests.cpp:5
      </failure>
    </testcase>
    <testcase classname="tests.global" name="plain - old" time="0.000" status="run">
      <failure message="0" type="CHECK">
FAILED:
  CHECK( 0 )
at tests.cpp:6
      </failure>
    </testcase>
    <testcase classname="tests.global" name="reads a.txt" time="0.000" status="run"/>
    <testcase classname="tests.global" name="sections" time="0.000" status="run"/>
    <testcase classname="tests.global" name="sections/good" time="0.000" status="run"/>
    <testcase classname="tests.global" name="sections/bad" time="0.000" status="run">
      <failure message="0" type="CHECK">
FAILED:
  CHECK( 0 )
at tests.cpp:10
      </failure>
    </testcase>
    <testcase classname="tests.global" name="Scenario: a cart fills" time="0.000" status="run"/>
    <testcase classname="tests.global" name="Scenario: a cart fills/Given: a cart" time="0.000" status="run"/>
    <testcase classname="tests.global" name="Scenario: a cart fills/Given: a cart/Then: it fills" time="0.000" status="run"/>
    <testcase classname="tests.global" name="sizes - int" time="0.000" status="run"/>
    <testcase classname="tests.global" name="sizes - char" time="0.000" status="run"/>
    <testcase classname="tests.global" name="may fail" time="0.000" status="run">
      <skipped message="TEST_CASE tagged with !mayfail"/>
      <failure message="0" type="CHECK">
FAILED:
  CHECK( 0 )
at tests.cpp:16
      </failure>
    </testcase>
    <testcase classname="tests.global" name="should fail" time="0.000" status="run">
      <skipped message="TEST_CASE tagged with !mayfail"/>
      <failure message="0" type="CHECK">
FAILED:
  CHECK( 0 )
at tests.cpp:17
      </failure>
    </testcase>
    <testcase classname="tests.Fixture" name="with a fixture" time="0.000" status="run"/>
    <system-out/>
    <system-err/>
  </testsuite>
</testsuites>
