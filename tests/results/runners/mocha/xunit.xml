<testsuite name="Mocha Tests" tests="5" failures="0" errors="2" skipped="-2" timestamp="Sun, 27 Dec 2026 13:26:40 GMT" time="0.135">
<testcase classname="cart" name="is steady" file="PROJECT/test/cart.js" time="0.001"/>
<testcase classname="pool" name="is last" file="PROJECT/test/cart.js" time="0"/>
<testcase classname="pool inner" name="is in a leaking group" file="PROJECT/test/cart.js" time="0"/>
<testcase classname="pool" name="&#x22;after all&#x22; hook for &#x22;is last&#x22;" file="PROJECT/test/cart.js" time="0.001"><failure>left open
Error: left open
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="handle" name="leaks" file="PROJECT/test/cart.js" time="0"/>
<testcase classname="handle" name="&#x22;after each&#x22; hook: close for &#x22;leaks&#x22;" file="PROJECT/test/cart.js" time="0.001"><failure>left open
Error: left open
    at process.processImmediate (node:internal/timers:483:21)</failure></testcase>
<testcase classname="tries" name="passes at the second try" file="PROJECT/test/tries.js" time="0"/>
</testsuite>
