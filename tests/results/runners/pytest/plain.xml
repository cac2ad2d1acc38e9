<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="1" skipped="1" tests="7" time="0.450" timestamp="2026-12-27T13:39:55.905729+00:00" hostname="ci"><testcase classname="test_own_fixture" name="test_beside_a_leak" time="0.001" /><testcase classname="test_own_fixture" name="test_leaks" time="0.001"><error message="failed on teardown with &quot;OSError: left open&quot;">@pytest.fixture
    def handle():
        yield 1
&gt;       raise OSError("left open")
E       OSError: left open

test_own_fixture.py:6: OSError</error></testcase><testcase classname="test_shared_fixture" name="test_in_a_leaking_module" time="0.001" /><testcase classname="test_shared_fixture" name="test_last" time="0.001"><error message="failed on teardown with &quot;OSError: left open&quot;">@pytest.fixture(scope="module")
    def pool():
        yield 1
&gt;       raise OSError("left open")
E       OSError: left open

test_shared_fixture.py:6: OSError</error></testcase><testcase classname="test_tries" name="test_steady" time="0.001" /><testcase classname="test_tries" name="test_third_try" time="0.001"><failure message="assert 1 &gt; 2&#10; +  where 1 = len([1])">def test_third_try():
        tries.append(1)
&gt;       assert len(tries) &gt; 2
E       assert 1 &gt; 2
E        +  where 1 = len([1])

test_tries.py:10: AssertionError</failure></testcase><testcase classname="test_tries" name="test_expected_to_fail" time="0.001"><skipped type="pytest.xfail" message="known" /></testcase></testsuite></testsuites>