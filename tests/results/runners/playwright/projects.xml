<testsuites id="" name="" tests="2" failures="0" skipped="0" errors="0" time="10.542259000000001">
<testsuite name="cart.spec.js" timestamp="2026-12-27T13:27:37.121Z" hostname="wide" tests="1" failures="0" skipped="0" time="0.076" errors="0">
<testcase name="[wide] cart › is steady" classname="cart.spec.js" time="0.076">
</testcase>
</testsuite>
<testsuite name="cart.spec.js" timestamp="2026-12-27T13:27:37.121Z" hostname="narrow" tests="1" failures="0" skipped="0" time="0.074" errors="0">
<testcase name="[narrow] cart › is steady" classname="cart.spec.js" time="0.074">
</testcase>
</testsuite>
</testsuites>