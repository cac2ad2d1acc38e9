<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="2" skipped="1" tests="13" time="0.341" timestamp="2026-12-27T13:20:26.553343+00:00" hostname="ci"><testcase classname="test_cases.Plain" name="test_bad_subtest" time="0.105"><failure message="AssertionError: 0.0 is not true">self = &lt;test_cases.Plain testMethod=test_bad_subtest&gt;

    def test_bad_subtest(self):
        for n in (0.0, 1.5):
            with self.subTest(n=n):
&gt;               self.assertTrue(n)
E               AssertionError: 0.0 is not true

test_cases.py:15: AssertionError</failure></testcase><testcase classname="test_cases.Plain" name="test_expected_to_fail" time="0.001"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="test_cases.Plain" name="test_good_subtests" time="0.003" /><testcase classname="test_cases.Plain" name="test_steady" time="0.001" /><testcase classname="test_cases.Plain" name="test_unexpected_success" time="0.002"><failure message="Failed: Unexpected success">Unexpected success</failure></testcase><testcase classname="test_cases.Leaking" name="test_in_a_leaking_class" time="0.001" /><testcase classname="test_cases.Leaking" name="test_last" time="0.001"><error message="failed on teardown with &quot;OSError: left open&quot;">cls = &lt;class 'test_cases.Leaking'&gt;

    @classmethod
    def tearDownClass(cls):
&gt;       raise OSError("left open")
E       OSError: left open

test_cases.py:28: OSError</error></testcase><testcase classname="test_module.First" name="test_in_a_leaking_module" time="0.002" /><testcase classname="test_module.Second" name="test_last" time="0.002"><error message="failed on teardown with &quot;OSError: left open&quot;">def tearDownModule():
&gt;       raise OSError("left open")
E       OSError: left open

test_module.py:4: OSError</error></testcase></testsuite></testsuites>