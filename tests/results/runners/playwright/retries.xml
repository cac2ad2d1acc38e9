<testsuites id="" name="" tests="1" failures="0" skipped="0" errors="0" time="9.798021">
<testsuite name="tries.spec.js" timestamp="2026-12-27T13:27:51.926Z" hostname="wide" tests="1" failures="0" skipped="0" time="0.137" errors="0">
<testcase name="passes at the second try" classname="tries.spec.js" time="0.057">
<flakyFailure message="expect(received).toBe(expected) // Object.is equality" type="expect.toBe" time="0.08">
<stackTrace>
<![CDATA[Error: expect(received).toBe(expected) // Object.is equality

Expected: 1
Received: 0
    at PROJECT/tries.spec.js:3:68]]>
</stackTrace>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/tries-passes-at-the-second-try-wide/error-context.md]]
]]>
</system-out>
</flakyFailure>
</testcase>
</testsuite>
</testsuites>