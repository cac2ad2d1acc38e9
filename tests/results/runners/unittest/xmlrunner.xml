<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
	<testsuite name="test_cases.Leaking-20261227132025" tests="2" file="test_cases.py" time="0.018" timestamp="2026-12-27T13:20:25" failures="0" errors="0" skipped="0">
		<testcase classname="test_cases.Leaking" name="test_in_a_leaking_class" time="0.018" timestamp="2026-12-27T13:20:25" file="test_cases.py" line="30"/>
		<testcase classname="test_cases.Leaking" name="test_last" time="0.001" timestamp="2026-12-27T13:20:25" file="test_cases.py" line="33"/>
	</testsuite>
	<testsuite name="test_cases.Plain-20261227132025" tests="5" file="test_cases.py" time="0.005" timestamp="2026-12-27T13:20:25" failures="1" errors="1" skipped="1">
		<testcase classname="test_cases.Plain" name="test_good_subtests" time="0.001" timestamp="2026-12-27T13:20:25" file="test_cases.py" line="7"/>
		<testcase classname="test_cases.Plain" name="test_steady" time="0.000" timestamp="2026-12-27T13:20:25" file="test_cases.py" line="4"/>
		<testcase classname="test_cases.Plain" name="test_bad_subtest (n=0.0)" time="0.002" timestamp="2026-12-27T13:20:25" file="test_cases.py" line="12">
			<failure type="AssertionError" message="0.0 is not true"><![CDATA[Traceback (most recent call last):
  File "PROJECT/test_cases.py", line 15, in test_bad_subtest
    self.assertTrue(n)
AssertionError: 0.0 is not true
]]></failure>
		</testcase>
		<testcase classname="test_cases.Plain" name="test_expected_to_fail" time="0.001" timestamp="2026-12-27T13:20:25" file="test_cases.py" line="17">
			<skipped type="XFAIL" message="expected failure: (&lt;class 'AssertionError'&gt;, AssertionError('0 is not true'), &lt;traceback object at 0x7fe76ee35680&gt;)"/>
		</testcase>
		<testcase classname="test_cases.Plain" name="test_unexpected_success" time="0.000" timestamp="2026-12-27T13:20:25" file="test_cases.py" line="21">
			<error type="UnexpectedSuccess" message="Unexpected success: This test was marked as expected failure but passed, please review it"/>
		</testcase>
	</testsuite>
	<testsuite name="test_module.First-20261227132025" tests="1" file="test_module.py" time="0.001" timestamp="2026-12-27T13:20:25" failures="0" errors="0" skipped="0">
		<testcase classname="test_module.First" name="test_in_a_leaking_module" time="0.001" timestamp="2026-12-27T13:20:25" file="test_module.py" line="7"/>
	</testsuite>
	<testsuite name="test_module.Second-20261227132025" tests="1" file="test_module.py" time="0.000" timestamp="2026-12-27T13:20:25" failures="0" errors="0" skipped="0">
		<testcase classname="test_module.Second" name="test_last" time="0.000" timestamp="2026-12-27T13:20:25" file="test_module.py" line="11"/>
	</testsuite>
	<testsuite name="unittest.suite._ErrorHolder-20261227132025" tests="2" file="unittest/suite.py" time="0.000" timestamp="0001-01-01T00:00:00" failures="0" errors="2" skipped="0">
		<testcase classname="" name="tearDownClass (test_cases.Leaking)" time="0.000" timestamp="0001-01-01T00:00:00" file="test_cases.py" line="33">
			<error type="OSError" message="left open"><![CDATA[Traceback (most recent call last):
  File "PROJECT/test_cases.py", line 28, in tearDownClass
    raise OSError("left open")
OSError: left open
]]></error>
		</testcase>
		<testcase classname="" name="tearDownModule (test_module)" time="0.000" timestamp="0001-01-01T00:00:00" file="test_module.py" line="11">
			<error type="OSError" message="left open"><![CDATA[Traceback (most recent call last):
  File "PROJECT/test_module.py", line 4, in tearDownModule
    raise OSError("left open")
OSError: left open
]]></error>
		</testcase>
	</testsuite>
</testsuites>
