<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="3"
	failures="1"
	disabled="0"
	skipped="0"
	hostname=""
	time="0"
	timestamp="2026-12-27T13:21:31"
	>
	<testcase name="whole" classname="whole" time="0.0132105" status="fail">
		<failure message=""/>
		<system-out>Running main() from TOOLS/gtest_main.cc
Note: Google Test filter = Plain.Steady:Leaking.*
[==========] Running 2 tests from 2 test suites.
[----------] Global test environment set-up.
[----------] 1 test from Plain
[ RUN      ] Plain.Steady
[       OK ] Plain.Steady (0 ms)
[----------] 1 test from Plain (0 ms total)

[----------] 1 test from Leaking
[ RUN      ] Leaking.InALeakingSuite
[       OK ] Leaking.InALeakingSuite (0 ms)
tests.cpp:9: Failure
Failed
left open

[----------] 1 test from Leaking (0 ms total)

[----------] Global test environment tear-down
[==========] 2 tests from 2 test suites ran. (0 ms total)
[  PASSED  ] 2 tests.
[  FAILED  ] 0 tests, listed below:

 0 FAILED TESTS
[  FAILED  ] Leaking: SetUpTestSuite or TearDownTestSuite

 1 FAILED TEST SUITE
</system-out>
	</testcase>
	<testcase name="second_try" classname="second_try" time="0.00545817" status="run">
		<system-out></system-out>
	</testcase>
	<testcase name="inverted" classname="inverted" time="0.015071" status="run">
		<system-out>Running main() from TOOLS/gtest_main.cc
Note: Google Test filter = Plain.SecondRound
[==========] Running 1 test from 1 test suite.
[----------] Global test environment set-up.
[----------] 1 test from Plain
[ RUN      ] Plain.SecondRound
tests.cpp:13: Failure
Expected: (++round) &gt; (1), actual: 1 vs 1

[  FAILED  ] Plain.SecondRound (0 ms)
[----------] 1 test from Plain (0 ms total)

[----------] Global test environment tear-down
[==========] 1 test from 1 test suite ran. (0 ms total)
[  PASSED  ] 0 tests.
[  FAILED  ] 1 test, listed below:
[  FAILED  ] Plain.SecondRound

 1 FAILED TEST
</system-out>
	</testcase>
</testsuite>
