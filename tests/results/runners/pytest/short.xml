<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="1" skipped="1" tests="7" time="0.684" timestamp="2026-12-27T13:39:52.328846+00:00" hostname="ci"><testcase classname="test_own_fixture" name="test_beside_a_leak" time="0.001" /><testcase classname="test_own_fixture" name="test_leaks" time="0.001"><error message="failed on teardown with &quot;OSError: left open&quot;">test_own_fixture.py:6: in handle
    raise OSError("left open")
E   OSError: left open</error></testcase><testcase classname="test_shared_fixture" name="test_in_a_leaking_module" time="0.012" /><testcase classname="test_shared_fixture" name="test_last" time="0.001"><error message="failed on teardown with &quot;OSError: left open&quot;">test_shared_fixture.py:6: in pool
    raise OSError("left open")
E   OSError: left open</error></testcase><testcase classname="test_tries" name="test_steady" time="0.001" /><testcase classname="test_tries" name="test_third_try" time="0.001"><failure message="assert 1 &gt; 2&#10; +  where 1 = len([1])">test_tries.py:10: in test_third_try
    assert len(tries) &gt; 2
E   assert 1 &gt; 2
E    +  where 1 = len([1])</failure></testcase><testcase classname="test_tries" name="test_expected_to_fail" time="0.001"><skipped type="pytest.xfail" message="known" /></testcase></testsuite></testsuites>