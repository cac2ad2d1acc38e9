<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="0" skipped="1" tests="11" time="0.445" timestamp="2026-12-27T13:39:24.155526+00:00" hostname="ci"><testcase classname="test_own_fixture" name="test_beside_a_leak" time="0.001" /><testcase classname="test_own_fixture" name="test_leaks" time="0.001" /><testcase classname="test_own_fixture" name="test_leaks" time="0.001" /><testcase classname="test_own_fixture" name="test_leaks" time="0.001"><error message="failed on teardown with &quot;OSError: left open&quot;">@pytest.fixture
    def handle():
        yield 1
&gt;       raise OSError("left open")
E       OSError: left open

test_own_fixture.py:6: OSError</error></testcase><testcase classname="test_shared_fixture" name="test_in_a_leaking_module" time="0.001" /><testcase classname="test_shared_fixture" name="test_last" time="0.001" /><testcase classname="test_shared_fixture" name="test_last" time="0.001" /><testcase classname="test_shared_fixture" name="test_last" time="0.001"><error message="failed on teardown with &quot;OSError: left open&quot;">@pytest.fixture(scope="module")
    def pool():
        yield 1
&gt;       raise OSError("left open")
E       OSError: left open

test_shared_fixture.py:6: OSError</error></testcase><testcase classname="test_tries" name="test_steady" time="0.001" /><testcase classname="test_tries" name="test_third_try" time="0.003" /><testcase classname="test_tries" name="test_third_try" time="0.001" /><testcase classname="test_tries" name="test_third_try" time="0.001" /><testcase classname="test_tries" name="test_expected_to_fail" time="0.001"><skipped type="pytest.xfail" message="known" /></testcase></testsuite></testsuites>