"""Skip calls: their tests, their class and their ids."""

import pytest


def summary(markers):
    return [(m["name"], m["sites"][0]["line"], m["sites"][0]["test"]) for m in markers.values()]


def test_each_call_is_a_marker_with_its_test(scan):
    source = """\
        #define SKIP_IF_ASAN() \\
            do { SKIP_IF(kAsan); } while(0)
        void Fixture::SetUp() { SKIP_IF_NO_GPU(); }
        TEST_P(Conv,
               Large) {
            if(big) { run("}"); SKIP_IF_ASAN(); }
            // SKIP_IF_ASAN();
            log("SKIP_IF_ASAN()");
            GPU_SKIP_IF(a &&
                        b);
        }
        TEST_CASE("adds, fast", "[math]") { SKIP_IF_ARM; }
        static void helper() { SKIP_IF_ASAN(); }
        #ifdef SKIP_IF_ASAN
        #endif
    """
    assert summary(scan({"t.cpp": source})) == [
        ("SKIP_IF_NO_GPU", 3, None),
        ("SKIP_IF_ASAN", 6, "Conv.Large"),
        ("GPU_SKIP_IF", 9, "Conv.Large"),
        ("SKIP_IF_ARM", 12, "adds, fast"),
        ("SKIP_IF_ASAN", 13, None),
    ]


def test_a_python_decorator_belongs_to_the_next_definition(scan):
    source = """\
        from util import SKIP_IF_ASAN
        class TestConv:
            def test_first(self):
                if big:
                    SKIP_IF_ASAN()

            @SKIP_IF_ASAN
            def test_second(self): ...
    """
    assert summary(scan({"t.py": source})) == [
        ("SKIP_IF_ASAN", 5, "TestConv.test_first"),
        ("SKIP_IF_ASAN", 7, "TestConv.test_second"),
    ]


@pytest.mark.parametrize(
    ("call", "gate"),
    [
        ("SKIP_IF_NO_DEVICES();", True),
        ("SKIP_IF_NO_ASAN();", True),
        ("SKIP_IF(!HaveCapability());", True),
        ("SKIP_IF_NO_OPENGL_45();", True),
        ("SKIP_IF_ASAN();", False),
        ("SKIP_IF(IsRunningWithTsan());", False),
        ("SKIP_IF_NO_DEVICES(); // #7", False),
        ('SKIP_IF_GFX90A("hangs, issue 7");', False),
        ("#ifdef __SANITIZE_ADDRESS__\nGTEST_SKIP();\n#endif", False),
        ("#ifndef __SANITIZE_ADDRESS__\nGTEST_SKIP();\n#endif", True),
        ("#if !defined(USE_ASAN)\nGTEST_SKIP();\n#endif", True),
        ("if (!gpu && UnderValgrind()) GTEST_SKIP();", False),
        ("if (!build->HasAsan()) GTEST_SKIP();", True),
        ('if (sanitizer != "asan" && false) GTEST_SKIP() << "Needs it";', True),
        ("if (kAsan == false) GTEST_SKIP();", True),
        ("if (kAsan) { run(); } else { GTEST_SKIP(); }", True),
        ('if (kAsan) GTEST_SKIP() << "Not supported";', True),
    ],
)
def test_gate_or_debt(scan, call, gate):
    (marker,) = scan({"t.cpp": f"TEST(A, B) {{\n{call}\n}}"}).values()
    assert marker["gate"] is gate


@pytest.mark.parametrize(
    ("conditions", "gate"),
    [
        (["BUILD_ADDRESS_SANITIZER"], False),
        (['WIN32 OR MODE STREQUAL "ASAN"'], False),
        (["USE_ASAN", "TEST a"], False),
        (["NOT USE_ASAN"], True),
        (["NOT (ASAN OR TSAN)"], True),
        (['"${SANITIZER}" STREQUAL ""'], True),
        (["NO_ASAN"], True),
        (["WIN32"], True),
    ],
)
def test_a_block_that_disables_a_test_under_a_sanitizer_is_debt(scan, conditions, gate):
    heads = "".join(f"if({condition})\n" for condition in conditions)
    source = heads + "set_tests_properties(a PROPERTIES DISABLED TRUE)\n" + "endif()\n" * len(conditions)
    (marker,) = scan({"CMakeLists.txt": source}).values()
    assert marker["gate"] is gate


def test_a_repository_overrules_the_class(scan):
    config = "skips: {gates: [SKIP_IF_ASAN], debt: [SKIP_IF_ARM]}"
    markers = scan({"t.cpp": "TEST(A, B) { SKIP_IF_ASAN(); SKIP_IF_ARM(); }", ".github/stopgap.yml": config})
    assert [marker["gate"] for marker in markers.values()] == [True, False]


def test_a_call_has_its_own_reference_or_else_its_definitions(scan):
    source = """\
        // Regression test for #1.
        TEST(A, B) {
            // Hangs, see #2.
            SKIP_IF_ARM();
            SKIP_IF_PPC();
            // See #3.
            if(big) {
                SKIP_IF_ASAN();
            }
            SKIP_IF_ASAN();
        }
    """
    markers = scan({"t.cpp": source, "skips.h": "// #4\n#define SKIP_IF_ASAN() GTEST_SKIP()"})
    assert [[(link["ref"], link["source"]) for link in marker["links"]] for marker in markers.values()] == [
        [("acme/widget#2", "comment")],
        [],
        [("acme/widget#3", "comment")],
        [("acme/widget#4", "definition")],
    ]
