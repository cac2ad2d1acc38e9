<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="5" failures="1" errors="0" time="12.288886">
	<testsuite tests="1" failures="0" time="0.030000" name="example.com/sample/leak" timestamp="2026-12-27T13:34:07Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="" name="TestMain" time="0.000000">
			<failure message="Failed" type="">PASS&#xA;FAIL&#x9;example.com/sample/leak&#x9;0.030s&#xA;</failure>
		</testcase>
		<testcase classname="example.com/sample/leak" name="TestInALeakingPackage" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="2" failures="0" time="0.045000" name="example.com/sample/quick" timestamp="2026-12-27T13:34:07Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/sample/quick" name="TestQuick/inner" time="0.000000"></testcase>
		<testcase classname="example.com/sample/quick" name="TestQuick" time="0.000000"></testcase>
	</testsuite>
	<testsuite tests="2" failures="0" time="0.200000" name="example.com/sample/slow" timestamp="2026-12-27T13:34:07Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/sample/slow" name="TestSlow" time="0.050000"></testcase>
		<testcase classname="example.com/sample/slow" name="TestOther" time="0.030000"></testcase>
	</testsuite>
</testsuites>