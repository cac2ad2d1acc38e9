# Which files are lists of tests. Paths are matched in lower case. A file that is named so must also read as a list.

# Each name below holds one of these, so most paths need no pattern.
hints: [skip, fail, expect, flak, known, exclu, list, disabled, ignore, deselect, quarantin, broken, waive, .match,
        .status, .filter]
endings: '[^.]+|.+\.(?:txt|list|lst|csv|ya?ml|json|toml|py|def|conf|match|status|filter|skips?|x?fail\w*|excludes?)'
# Searched for in the file's name, with its folder's before it.
names: >-
  (?x) (?<![a-z]) (?: xfails? | skip[-_]?lists? | skips | fails | flakes | waives | problemlist | deselect(?:ed)?
      | (?:expected|known|allowed)[-_.]?(?:test[-_]?|to[-_])?(?:fail(?:s|ures?|ing)?|broken|flaky)
      | (?:skip(?:ped)?|exclud(?:e|ed)|disabled?|failing|flaky|broken|ignored?|quarantined?)[-_.]?tests
      | tests?[-_.]?(?:to[-_])?(?:skip(?:ped)?|excludes?|disabled|(?:black|deny|block|exclude)[-_]?list) ) (?![a-z])
    | (?:test|leak|[amt]san)expectations$ | neverfixtests$ | \.(?:skip|xfail)$ | (?<![a-z])disabled\.def$
# These also name lists of other things, so the path must speak of tests, and the lines must look like tests.
vague_names: >-
  (?x) (?<![a-z]) (?: skip(?:ped)? | exclu(?:des?|ded|sions?) | (?:black|deny|block|exclude|ignore)[-_]?list | disabled
      | failing | failures | flaky | broken | quarantined? | expectations | expected[-_]?results
      | known[-_]?(?:issues|bugs|bad) ) (?![a-z]) [^/]* (?:/[^/]*\.(?:txt|csv|list|lst))? $
    | (?<!\.log)\.match$ | \.(?:status|filter)$
near_tests: '(?<![a-z])(?:tests?|testing|testsuite|specs?|ci|conformance|e2e)(?![a-z])|tests/'
# A list in such a file, or under such a name, is of defects. In the last kind, nothing is meant to be mended.
of_failures: '(?i)fail|flak|broken|problem|bugs|issues|quarantin|\.match$'
of_intent: '(?i)neverfix|wontfix'

# What a runner expects of a test, in the words of the common formats.
failing: [fail, fails, failure, xfail, xfailed, crash, timeout, flaky, flake, error, imageonlyfailure, fail_ok, broken,
          runtimeerror, compiletimeerror]
skipped: [skip, skipped, disabled, unsupported, notrun, skipbydesign, wontfix]
harmless: [pass, ok, slow, retryonfailure, dumpjsconsoleloginstderr, no_variants, heavy]
