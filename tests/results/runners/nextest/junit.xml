<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="2" failures="0" errors="0" uuid="d87491b9-b323-4705-b6f9-14a93dee2eba" timestamp="2026-12-27T13:21:39.405+00:00" time="0.322">
    <testsuite name="sample" tests="2" disabled="0" errors="0" failures="0">
        <testcase name="tests::steady" classname="sample" timestamp="2026-12-27T13:21:39.405+00:00" time="0.025">
        </testcase>
        <testcase name="tests::second_try" classname="sample" timestamp="2026-12-27T13:21:39.713+00:00" time="0.012">
            <flakyFailure timestamp="2026-12-27T13:21:39.406+00:00" time="0.303" message="thread &apos;tests::second_try&apos; (21960) panicked at src/lib.rs:7:23" type="test failure with exit code 101">thread &apos;tests::second_try&apos; (21960) panicked at src/lib.rs:7:23:
assertion failed: std::fs::create_dir(&quot;tried&quot;).is_err()
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14
   2: core::panicking::panic
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:150:5
   3: sample::tests::second_try
             at ./src/lib.rs:7:23
   4: sample::tests::second_try::{{closure}}
             at ./src/lib.rs:7:20
   5: core::ops::function::FnOnce::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
   6: &lt;fn() -&gt; core::result::Result&lt;(), alloc::string::String&gt; as core::ops::function::FnOnce&lt;()&gt;&gt;::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.
                <system-out>
running 1 test
test tests::second_try ... FAILED

failures:

failures:
    tests::second_try

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 1 filtered out; finished in 0.28s

</system-out>
                <system-err>
thread &apos;tests::second_try&apos; (21960) panicked at src/lib.rs:7:23:
assertion failed: std::fs::create_dir(&quot;tried&quot;).is_err()
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14
   2: core::panicking::panic
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:150:5
   3: sample::tests::second_try
             at ./src/lib.rs:7:23
   4: sample::tests::second_try::{{closure}}
             at ./src/lib.rs:7:20
   5: core::ops::function::FnOnce::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
   6: &lt;fn() -&gt; core::result::Result&lt;(), alloc::string::String&gt; as core::ops::function::FnOnce&lt;()&gt;&gt;::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.
</system-err>
            </flakyFailure>
        </testcase>
    </testsuite>
</testsuites>
