<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4">
	<testsuite name="example.com/sample/quick" tests="2" failures="0" errors="0" id="0" hostname="ci" time="0.000" timestamp="2026-12-27T13:34:44Z">
		<testcase name="TestQuick" classname="example.com/sample/quick" time="0.000"></testcase>
		<testcase name="TestQuick/inner" classname="example.com/sample/quick" time="0.000">
			<system-out><![CDATA[    a_test.go:6: ran]]></system-out>
		</testcase>
	</testsuite>
	<testsuite name="example.com/sample/slow" tests="2" failures="0" errors="0" id="1" hostname="ci" time="0.090" timestamp="2026-12-27T13:34:44Z">
		<testcase name="TestSlow" classname="example.com/sample/slow" time="0.060"></testcase>
		<testcase name="TestOther" classname="example.com/sample/slow" time="0.030"></testcase>
	</testsuite>
</testsuites>
