<?xml version="1.0" encoding="UTF-8"?>
<testsuites time="0.12">
<testsuite name="sample" tests="2" failures="0" skipped="0" time="0.10">
<testcase classname="sample.sample" name="second_try.test" time="0.06"/>
<testcase classname="sample.sample" name="steady.test" time="0.04"/>
</testsuite>
</testsuites>
