<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="0" errors="0" time="1.391948">
	<testsuite tests="2" failures="0" time="0.000000" name="example.com/sample/quick" timestamp="2026-12-27T13:34:19Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/sample/quick" name="TestQuick/inner" time="0.000000"></testcase>
		<testcase classname="example.com/sample/quick" name="TestQuick" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="2" failures="0" time="0.001000" name="example.com/sample/slow" timestamp="2026-12-27T13:34:19Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/sample/slow" name="TestSlow" time="0.050000"></testcase>
		<testcase classname="example.com/sample/slow" name="TestOther" time="0.030000"></testcase>
	</testsuite>
</testsuites>