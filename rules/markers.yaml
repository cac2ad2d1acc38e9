# What counts as a marker. Patterns are Python regular expressions, matched against a whole identifier.

workaround:
  # Only files that hold one of these words are read.
  needles: [WORKAROUND]
  names:
    - '_*(?:[A-Z0-9]+_+)*WORKAROUND_\w*[A-Za-z0-9]_*'
    - '_*(?:[A-Z0-9]+_+)+WORKAROUND'
  # Not a marker when it is called: a test of compiler versions, such as BOOST_WORKAROUND(CC, < 9).
  version_tests: '[A-Z0-9]+_WORKAROUND'
  # With no value, inside its own #ifndef, such a name is an include guard.
  include_guards: '\w+_(?:H|HH|HPP|HXX|CUH|INL|INC|INCLUDED|GUARD)_*'
  # When such a name is off, the workaround may well be on. It is never taken for dead code.
  negated: '(?:\w*_)?(?:DISABLE|NO|NOT|WITHOUT|SKIP(?!_IF)|AVOID|BYPASS|IGNORE)_\w*WORKAROUND\w*|\w+_(?:DISABLED?|OFF)'
  # NAME plus one of these belongs to NAME.
  helper_suffixes: [_DEFAULT]

skip:
  needles: [SKIP_IF]
  names:
    - '(?:[A-Z0-9]+_)*SKIP_IF(?:_\w+)?'
  # A skip is a gate unless it has a tracking link, or its name or arguments hold one of these words...
  debt_words: [ASAN, HWASAN, LSAN, MSAN, TSAN, UBSAN, SANITIZER, SANITIZERS, VALGRIND, FLAKY, BROKEN, BUG, BUGGY,
               ISSUE, KNOWN, WORKAROUND, HANG, HANGS, CRASH, CRASHES, UNSTABLE]
  # ...and its name does not ask for something that is absent, as SKIP_IF_NO_ASAN does.
  gate_words: ["NO", NOT, MISSING, WITHOUT, UNSUPPORTED, UNAVAILABLE]

tests:
  # Macros whose first two arguments are the suite and the test.
  suite_and_name: '(?:\w+_)?(?:TEST|TEST_[FP])'
  # Macros whose first argument names the test.
  name_only: '(?:\w+_)?(?:TEST_CASE|SCENARIO)'
  # Plain functions that are tests.
  functions: '(?:[Tt]est|Benchmark)\w*'
