<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="6" errors="1">
	<testsuite name="example.com/sample/quick" tests="2" failures="0" errors="0" id="0" hostname="ci" time="0.040" timestamp="2026-12-27T13:34:35Z">
		<testcase name="TestQuick" classname="example.com/sample/quick" time="0.000"></testcase>
		<testcase name="TestQuick/inner" classname="example.com/sample/quick" time="0.000">
			<system-out><![CDATA[    a_test.go:6: ran]]></system-out>
		</testcase>
	</testsuite>
	<testsuite name="example.com/sample/slow" tests="2" failures="0" errors="0" id="1" hostname="ci" time="0.165" timestamp="2026-12-27T13:34:35Z">
		<testcase name="TestSlow" classname="example.com/sample/slow" time="0.050"></testcase>
		<testcase name="TestOther" classname="example.com/sample/slow" time="0.020"></testcase>
	</testsuite>
	<testsuite name="example.com/sample/leak" tests="2" failures="0" errors="1" id="2" hostname="ci" time="0.033" timestamp="2026-12-27T13:34:37Z">
		<testcase name="TestInALeakingPackage" classname="example.com/sample/leak" time="0.000">
			<system-out><![CDATA[    a_test.go:14: ran]]></system-out>
		</testcase>
		<testcase name="Failure" classname="example.com/sample/leak" time="0.000">
			<error message="Runtime error"></error>
		</testcase>
	</testsuite>
</testsuites>
