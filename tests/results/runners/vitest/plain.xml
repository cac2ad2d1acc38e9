<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="7" failures="2" errors="0" time="0.071922387">
    <testsuite name="cart.test.js" timestamp="2026-12-27T13:20:48.161Z" hostname="ci" tests="1" failures="0" errors="0" skipped="0" time="0.007948948">
        <testcase classname="cart.test.js" name="cart &gt; is steady" time="0.003976037">
        </testcase>
    </testsuite>
    <testsuite name="group.test.js" timestamp="2026-12-27T13:20:48.165Z" hostname="ci" tests="3" failures="1" errors="0" skipped="0" time="0.021334672">
        <testcase classname="group.test.js" name="group &gt; is in a leaking group" time="0.00410051">
        </testcase>
        <testcase classname="group.test.js" name="is beside a leaking group" time="0.000867056">
        </testcase>
        <testcase classname="group.test.js" name="group" time="0.01675328">
            <failure message="left open" type="Error">
Error: left open
 ❯ group.test.js:2:26
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="pool.test.js" timestamp="2026-12-27T13:20:48.206Z" hostname="ci" tests="2" failures="1" errors="0" skipped="0" time="0.01837956">
        <testcase classname="pool.test.js" name="is in a leaking file" time="0.003812851">
        </testcase>
        <testcase classname="pool.test.js" name="pool.test.js" time="0.01837956">
            <failure message="left open" type="Error">
Error: left open
 ❯ pool.test.js:1:24
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="tries.test.js" timestamp="2026-12-27T13:20:48.214Z" hostname="ci" tests="1" failures="0" errors="0" skipped="0" time="0.024259207">
        <testcase classname="tries.test.js" name="passes at the second try" time="0.020935083">
        </testcase>
    </testsuite>
</testsuites>
