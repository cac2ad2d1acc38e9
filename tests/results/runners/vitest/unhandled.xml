<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="1" failures="0" errors="0" time="0.030185732">
    <testsuite name="late.test.js" timestamp="2026-12-27T13:20:50.769Z" hostname="ci" tests="1" failures="0" errors="0" skipped="0" time="0.030185732">
        <testcase classname="late.test.js" name="leaves a rejection" time="0.024709161">
        </testcase>
    </testsuite>
</testsuites>
