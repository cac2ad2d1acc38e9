<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" failures="1" errors="0" time="7.551943">
	<testsuite tests="2" failures="1" time="0.060000" name="example.com/sample/tries" timestamp="2026-12-27T13:34:23Z">
		<properties>
			<property name="go.version" value="go1.26.3 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/sample/tries" name="TestSecondTry" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestSecondTry&#xA;--- FAIL: TestSecondTry (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/sample/tries" name="TestSecondTry" time="0.000000"></testcase>
	</testsuite>
</testsuites>