"""What a first-time user stumbles on."""


def test_the_list_of_commands_cuts_no_summary_short(stopgap):
    for args in (["--help"], ["evidence", "--help"]):
        assert "..." not in stopgap(*args).out.partition("Commands:")[2]


def test_a_filter_that_takes_every_test_says_why(stopgap, code):
    skip = 'if (slow) GTEST_SKIP() << "Temporarily broken";'
    code.commit({"a_test.cpp": f"TEST(A, B) {{\n  {skip}\n  run();\n}}\n"})
    assert "every test" not in stopgap("probe", code.path).err
    code.commit({"shared.hpp": f"void check() {{\n  {skip}\n  run();\n}}\n"})
    assert "--gtest_filter='*'\nThat is every test" in stopgap("probe", code.path).err
