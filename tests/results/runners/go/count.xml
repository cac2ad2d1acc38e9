<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="6" failures="0" errors="0" time="2.522108">
	<testsuite tests="6" failures="0" time="0.053000" name="example.com/sample/quick" timestamp="2026-12-27T13:34:21Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/sample/quick" name="TestQuick/inner" time="0.000000"></testcase>
		<testcase classname="example.com/sample/quick" name="TestQuick" time="0.010000"></testcase>
		<testcase classname="example.com/sample/quick" name="TestQuick/inner" time="0.000000"></testcase>
		<testcase classname="example.com/sample/quick" name="TestQuick" time="0.010000"></testcase>
		<testcase classname="example.com/sample/quick" name="TestQuick/inner" time="0.000000"></testcase>
		<testcase classname="example.com/sample/quick" name="TestQuick" time="0.000000"></testcase>
	</testsuite>
</testsuites>