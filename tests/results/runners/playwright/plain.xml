<testsuites id="" name="" tests="10" failures="0" skipped="0" errors="2" time="37.852208">
<testsuite name="cart.spec.js" timestamp="2026-12-27T13:26:54.675Z" hostname="wide" tests="1" failures="0" skipped="0" time="0.058" errors="0">
<testcase name="cart › is steady" classname="cart.spec.js" time="0.058">
</testcase>
</testsuite>
<testsuite name="known.spec.js" timestamp="2026-12-27T13:26:54.675Z" hostname="wide" tests="1" failures="0" skipped="0" time="0.24" errors="0">
<testcase name="is expected to fail" classname="known.spec.js" time="0.24">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/known-is-expected-to-fail-wide/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
<testsuite name="pool.spec.js" timestamp="2026-12-27T13:26:54.675Z" hostname="wide" tests="2" failures="0" skipped="0" time="0.048" errors="1">
<testcase name="is in a leaking file" classname="pool.spec.js" time="0.033">
</testcase>
<testcase name="is last" classname="pool.spec.js" time="0.015">
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/pool-is-last-wide/error-context.md]]
]]>
</system-out>
<error message="left open" type="Error">
<![CDATA[  [wide] › pool.spec.js:4:1 › is last ──────────────────────────────────────────────────────────────

    Error: left open

      1 | const { test, expect } = require('@playwright/test');
    > 2 | test.afterAll(() => { throw new Error('left open'); });
        |                             ^
      3 | test('is in a leaking file', () => { expect(1).toBe(1); });
      4 | test('is last', () => { expect(1).toBe(1); });
      5 |
        at PROJECT/pool.spec.js:2:29

    Error Context: test-results/pool-is-last-wide/error-context.md
]]>
</error>
</testcase>
</testsuite>
<testsuite name="tries.spec.js" timestamp="2026-12-27T13:26:54.675Z" hostname="wide" tests="1" failures="0" skipped="0" time="0.206" errors="0">
<testcase name="passes at the second try" classname="tries.spec.js" time="0.206">
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/tries-passes-at-the-second-try-wide/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
<testsuite name="cart.spec.js" timestamp="2026-12-27T13:26:54.675Z" hostname="narrow" tests="1" failures="0" skipped="0" time="0.074" errors="0">
<testcase name="cart › is steady" classname="cart.spec.js" time="0.074">
</testcase>
</testsuite>
<testsuite name="known.spec.js" timestamp="2026-12-27T13:26:54.675Z" hostname="narrow" tests="1" failures="0" skipped="0" time="0.136" errors="0">
<testcase name="is expected to fail" classname="known.spec.js" time="0.136">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/known-is-expected-to-fail-narrow/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
<testsuite name="pool.spec.js" timestamp="2026-12-27T13:26:54.675Z" hostname="narrow" tests="2" failures="0" skipped="0" time="0.074" errors="1">
<testcase name="is in a leaking file" classname="pool.spec.js" time="0.055">
</testcase>
<testcase name="is last" classname="pool.spec.js" time="0.019">
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/pool-is-last-narrow/error-context.md]]
]]>
</system-out>
<error message="left open" type="Error">
<![CDATA[  [narrow] › pool.spec.js:4:1 › is last ────────────────────────────────────────────────────────────

    Error: left open

      1 | const { test, expect } = require('@playwright/test');
    > 2 | test.afterAll(() => { throw new Error('left open'); });
        |                             ^
      3 | test('is in a leaking file', () => { expect(1).toBe(1); });
      4 | test('is last', () => { expect(1).toBe(1); });
      5 |
        at PROJECT/pool.spec.js:2:29

    Error Context: test-results/pool-is-last-narrow/error-context.md
]]>
</error>
</testcase>
</testsuite>
<testsuite name="tries.spec.js" timestamp="2026-12-27T13:26:54.675Z" hostname="narrow" tests="1" failures="0" skipped="0" time="0.208" errors="0">
<testcase name="passes at the second try" classname="tries.spec.js" time="0.208">
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/tries-passes-at-the-second-try-narrow/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
</testsuites>