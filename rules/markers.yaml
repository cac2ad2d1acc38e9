# What counts as a marker. Patterns are Python regular expressions. Only files that hold a needle are read.
# The skips of one language (pytest's, JUnit's) are in its folder under bot/languages/, with their needles.

workaround:
  needles: [WORKAROUND]
  # Matched against a whole identifier, as are the patterns below.
  names:
    - '_*(?:[A-Z0-9]+_+)*WORKAROUND_\w*[A-Za-z0-9]_*'
    - '_*(?:[A-Z0-9]+_+)+WORKAROUND'
  # Not a marker when it is called: a test of compiler versions, such as BOOST_WORKAROUND(CC, < 9).
  version_tests: '[A-Z0-9]+_WORKAROUND'
  # With no value or 1, inside its own #ifndef, such a name is an include guard.
  include_guards: '\w+_(?:H|HH|HPP|HXX|CUH|INL|INC|INCLUDED|GUARD)_*'
  # When such a name is off, the workaround may well be on. It is never taken for dead code.
  negated: '(?:\w*_)?(?:DISABLE|NO|NOT|WITHOUT|SKIP(?!_IF)|AVOID|BYPASS|IGNORE)_\w*WORKAROUND\w*|\w+_(?:DISABLED?|OFF)'
  # NAME plus one of these belongs to NAME.
  helper_suffixes: [_DEFAULT]

skip:
  needles: [SKIP, KNOWN_FAILURE]
  # Macros that skip on a condition of their own, those that always skip, and those that mark a defect.
  conditional: '(?:[A-Z0-9]+_)*SKIP_(?:TEST_)?(?:IF|UNLESS)(?:_\w+)?'
  plain: 'GTEST_SKIP_?|QSKIP|(?:[A-Z0-9]+_)*SKIP_TEST'
  defect: '\w*KNOWN_FAILURE_ON\w*'
  # Catch2's. Parsers have a SKIP too, so it counts only in a test or in a file that includes a test framework.
  in_tests: 'SKIP'
  # These inherit nothing from a definition in another file, which would be the framework's own.
  of_frameworks: 'GTEST_SKIP_?|QSKIP|SKIP|skip|skipif|xfail'
  # Macros whose name tells why they skip, so that their calls share an issue. Those of a bare SKIP_IF share nothing.
  with_a_cause: '(?:[A-Z0-9]+_)*SKIP_(?!(?:TEST|(?:TEST_)?(?:IF|UNLESS)(?:_NOT)?)$)[A-Z0-9]\w*'
  # Any other such macro is a skip if its definition, anywhere in the tree, holds one.
  wrappers: '[A-Z0-9_]*SKIP[A-Z0-9_]*'

# How a skip with no tracking link is classed. docs/markers.md has the order.
gates:
  # Words of a macro's name that ask for something absent, as in SKIP_IF_NO_ASAN.
  absent: ["NO", NOT, MISSING, WITHOUT, UNSUPPORTED, UNAVAILABLE, UNLESS]
  # Words of a name, or of the identifiers among its arguments.
  defect_in_code: [ASAN, HWASAN, LSAN, MSAN, TSAN, UBSAN, SANITIZER, SANITIZERS, VALGRIND, FLAKY, BROKEN, BUG, BUGGY,
                   ISSUE, KNOWN, WORKAROUND, HANG, HANGS, CRASH, CRASHES, UNSTABLE]
  # Words of a branch around it. A workaround's own switch is left out, since that is a marker already.
  defect_in_branch: [ASAN, HWASAN, LSAN, MSAN, TSAN, UBSAN, SANITIZE, SANITIZER, SANITIZERS, VALGRIND, FLAKY, BROKEN, BUGGY]
  # Processors and GPUs. A check asks about a new gate that is for one of these and gives no cause.
  architectures: >-
    (?ix) gfx\d+ | navi\d | (?<![a-z])(?:mi[1-3]\d\d|sm_?\d\d|[ahv]100|vega|rdna|cdna|ppc|powerpc|riscv|mips|sparc|i[36]86|x86|amd64)
    | aarch64 | arm(?:64|32|v\d) | \barm\b | s390 | loong(?:arch)?64
  # What a branch denies, as in `!asan`, `NOT (ASAN OR TSAN)` and `SANITIZER STREQUAL ""`.
  denied_in_branch: >-
    (?ix) (?: !(?!=) | \b(?:not|ifndef|unless)\b ) \s*+ (?:defined\b\s*+)? (?:[\w.:"${}]|->)*+ (?:\((?:[^()]|\([^()]*+\))*+\))?
    | \b\w++ [)}"]*+ \s*+ (?: (?:===?|\b(?:STR)?EQUAL\b|\bis\b) \s*+ (?:["']?(?:0|false|off|none|nil|null)\b|""|'') )
    | (?:!==?|\bnot\ in\b) \s*+ ["']?\w++
  # Searched for in its reason and its comment. "Failed" is left out: "failed to open the device" is a missing capability.
  defect_in_text: >-
    (?ix)\b(?: flak\w* | broken | bugs? | buggy | fails? | failing | failures? | crash\w* | seg\ ?fault\w*
    | segv | panics? | hang(?:s|ing)? | deadlock\w* | tim(?:es|ing|ed)\ out | racy | race\ condition | todo | fixme(?:_\w+)? | xxx
    | temporar(?:il)?y(?!\ (?:file|dir)) | for\ now | yet | wrong | incorrect\w* | regress(?:ed|ion(?!\ test)) | investigat\w*
    | intermittent\w* | sporadic\w* | unstable | unreliabl\w* | leak(?:s|ing) | issues? | work-?around | re-?enable\w*
    | fix(?:ed|ing)? | not\ (?:\w+\ )?working | (?:not|n't)\ work\ (?:correctly|properly|reliably) )\b
  # Only for a skip that would otherwise be a gate because it has a condition.
  misbehaviour_in_text: >-
    (?ix)\b(?: never\ (?:arriv|fir|return|finish|complet|resolv|end|exit|trigger|com|get|receiv|terminat|settl)\w*
    | stale | stuck | stalls? | freez\w+ | corrupt\w* | garbage | garbled | mismatch\w* | miscompil\w* | inaccura\w* | spurious\w* | ooms?
    | misbehav\w* | unexpected(?:ly)? | non-?deterministic | randomly | sometimes | occasionally | breaks | defect
    | (?:not|n't)\ (?:\w+\ ){1,4}(?:correctly|properly) )\b
  capability_in_text: >-
    (?ix)(?: (?:not?|n't|cannot|never)\ (?:\w+\ ){0,2}
      (?:support|available|install|applicable|appl(?:y|ies)|implement|enabled|found|built|relevant|allowed|meaningful|exist|possible)
    | \b(?:unsupported | unavailable | requires?(?!\ to\b) | required | needs?(?!\ (?:to|more|fix|invest|updat|re)) | only | missing | n/a | manual(?:ly)? | slow | short\ mode | expensive | clutters?
      | long[-\ ]running | takes\ (?:a\ |too\ )?long | benchmarks? | by\ design | intentional(?:ly)? | specific | makes\ no\ sense)\b )

comments:
  needles: [around, Around, AROUND, W/A, w/a, TODO, odo, ToDo, FIXME, ixme, HACK, "Hack:", "hack:", XXX]
  # Their words, by kind.
  workaround: '(?i:work[- ]?arounds?|work(?:s|ing|ed)[- ]around)|W/A|w/a(?= for\b|:)'
  todo: '(?:TODO|FIXME)(?:_[A-Z]\w*)?|(?i:todo|fixme)|HACK|[Hh]ack(?=:)|XXX(?![-.]\w)'
  # Before and after "workaround", these say that there is none.
  denied_before: '(?i)\b(?:no|not|n''t|without|nor|(?<!be )removed|(?<!be )dropped)(?: (?:longer|need|needs|require|use|to|for|an?|any|the|this|known|easy|good|such))* $|\b(?:tests?|checks?|verify) that\b'
  denied_after: '(?i) (?:is |are |was )?(?:not|no longer) (?:needed|required|necessary)\b(?! (?:once|when|after|if|with|in|on|for|since|from)\b)'
  # A condition on which it ends. It must name a date, a version, a release or a milestone: "remove when possible" is none.
  expiry: >-
    (?ix) (?: \b(?:until|once|as\ soon\ as|expires?|deadline)
      | \b(?:remove|delete|drop|revert|re-?enable|uncomment|be\ (?:remov|delet|dropp|revert)ed)\b [^.]{0,100}? \b(?:when|after|in|by|for|with|before|if)
      | \b(?:when|after) (?=[^;]{0,150}\b(?:drop|remov|delet|minimum|min\b|msrv|bump|upgrad|requir|support|releas)|[^;]{0,30}>=)
      | \bin(?=\ v\d+\.\d)(?<!ed\ in)(?<!bug\ in) )\b
    (?:(?!\.\s)[^;]){0,80}?
    (?: \b20\d\d-\d\d\b | \b(?:\d\d?[/.-]){1,2}20\d\d | \bv\d+\b | [<>]=?\ ?\d+\b(?=[\s.,)]|$) | c\+\+\d\d
      | (?<![\w.-])(?:[a-z]+-?)?\d+\.(?:\d+|x)\b(?!\ ?(?:s|ms|%|sec|x)\b)
      | \b(?:milestone|release|version|node(?:\.?js)?|java|jdk|python|go|gcc|clang|llvm|cuda|rocm)\ ?v?\d+\b
      | \b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?\ (?:\d\d?,?\ )?20\d\d\b )
    | \buntil:?\ (?:milestone|release)\ \S
    | \b(?:todo|fixme)\ ?[(\[](?:20\d\d-\d\d-\d\d|[a-z>=≥\ ]{0,20}\d+\.\d[\w.-]*|(?:py|v)\d+)[)\]]
    | \b(?:todo|fixme):?\ (?:in|for|after)\ (?:release\ |version\ )?v?\d+\.\d
  # What follows these may be a condition that can be checked.
  until: >-
    (?ix) \b(?: until | till | expires(?:\ (?:on|in|after|with))?
      | (?:(?:remove|delete|drop|re-?enable)(?:\ (?:this|it|me|the))?(?:\ (?:workaround|hack|skip|macro|test))?
          | be\ (?:removed|deleted|dropped|re-?enabled))\ (?:after|on|by|in|once|when) )\b[:=]?\ ?
  # After this, "until" tells how the fault began: "it worked until 2020-03-01".
  bygone: >-
    (?ix) \b(?: worked | passed | used\ to | (?:did|was|were|had)(?:\ not|n't) | (?:was|were)\ (?:fine|ok|working|passing) )\b
    (?:(?!\b(?:so|keep|skip|disable)\b)[^.,;:]){0,60} $
  # A comment that has none of the words above is a marker too if it has one of these, and waits for a version.
  waiting_needles: [emove, we drop]
  # A number after one of these is a version, whatever the words around it.
  platforms: [python, node, go, rust, cmake, gcc, clang, msvc, cuda, rocm]
  # Whose version "when we drop 3.9" means.
  unnamed:
    python: {path: '\.py[ix]?$', version: '2\.7|3\.(?:[5-9]|[12]\d)'}
    cmake: {path: '(?:CMakeLists\.txt|\.cmake)$', version: '3\.\d\d?'}
  # In a site's own comment, this takes the site out of the results.
  silence: '(?i)\bstopgap: ?ignore\b'

# Comments in looser words. docs/markers.md has the order. In the text that these read, § stands for a ticket.
prose:
  # More words for a workaround: what each holds, for git and in lower case; the words; and an acronym with its other senses.
  hints: ['ck(?<=[Hh]ack)', HACK, ludg, LUDG, 'round(?<=rround|kround)', lkaround, 'works?\n', 'emporary (?:fix|solution|patch|measure)']
  stems: [hack, kludg, arround, workround, walkaround, "work\n", "works\n", temporary]
  hack: '(?<![\w/.$-])(?!Hack (?:lang|code|file|array|type)\b)(?P<workaround>(?i:hack(?:s|y|ish|ery|ily|ed(?= (?:up|together|around)))?|kludg(?:es?|y)|work[- ]?arround|workround|walkaround|temporary (?:fix|solution|patch(?! file)|measure)|works?\n[\s#*!/]*around))(?![\w/]|[.-]\w)'
  acronym: 'WA(?<![\w./-]WA)(?:R(?=[ :,.)]|\n|$)(?!\.\w)|(?= for |: ))'
  other_sense: '\b(?:JAR|EAR|RAW|WAW|RaW|WaW)\b|(?i:\bWAR (?:file|archive|hazard|depend|plugin|packag|artifact|overlay|module|is|will|name)|\b(?:the|a|on|executable) WAR[.,:]|servlet|tomcat|webapp|\bdeploy|write.after.read|\.war\b|world war)'
  # Each ticket matches one of these. They begin with fixed text, which git and Python both find fast.
  tickets:
    - '#[1-9]'
    - '-[1-9](?<=[A-Z][A-Z]-.|gh-.|po-.|om-.|ue-.)'
    - '/[1-9](?<=ues/.|sue/.|ull/.|bug/.|ugs/.|ket/.|sts/.|com/.|[\s\S]\Wb/.|r://.|lem/.)'
    - 'ug(?<=[Bb]ug)(?:s?[ :]?[1-9]|\.cgi|s\.[a-z]|\.php)'
    - 'BUG[ :]?[1-9]'
    - 'ssue[ :_]*[1-9]'
    - 'GH[ :]*[1-9]'
    - '/PR[1-9]'
    - 'visualstudio\.com/'
  # At the top of a file, this says that a tool wrote it. What it says in prose is not for the project to mend there.
  generated: '(?m)^[ \t]*(?://|/?\*|#|--|<!--)[^\n]{0,80}?(?:@generated\b|<auto-?generated|\b(?:file|script)\b[\w ]{0,20} generated by [A-Z]|[Gg]enerated\b[^"]{0,200}?(?i:do not (?:edit|modify)))'
  # Words in the line of such a marker, by which its commit is looked for.
  in_history: [/issue, /pull/, 'WA:', WA for, ssue, GH, bug, WAR, hack, Hack]
  # Before and after the word, these show advice, or a workaround that is not this code.
  not_ours_before: >-
    (?ix) \b(?: you | your | users?\ (?:can|may|must|should|will|need|have) | callers?\ (?:can|may|must|should) )\b
    | \b(?: see | like | than | without(?!\ th(?:is|e)\b) | instead\ of | rather\ than | avoids? | avoiding | no\ need\ (?:for|to) | n't\ need | not\ need | no\ longer\ \w+
        | end(?:\ of)? | possible | potential | suggested | recommended | previous | former | old | earlier | (?:tests?|testing|verify|verifies)(?:\ for)? | no | not )
      (?:\ (?:the|an?|this|that|any|such|our|to|more|other|ugly|special|additional))*\ $
    | (?:\b(?:cannot|can\ not|no\ (?:\w+\ )?way\ to|impossible\ to|used\ to|could|(?:annoying|hard|easy|difficult)\ to|happy)|n't)\ (?:\w+ly\ )?$
    | \bno\ (?:defined|known|good|easy|simple|clean|obvious|real|general|available|reliable|portable)\ $ | (?<!\bwe\ )(?<!\bI\ )\bhave\ $
    | \b(?:removes|eliminates|obviates|gets\ rid\ of|free\ of)\ (?:an?\ (?:whole\ )?(?:bunch|lot|number)\ of|lots\ of|many|several|the\ need\ for)\ (?:\w+\ )?$
    | \b(?:which|that|this|it)\ was\ an?\ (?:\w+\ )?$ | [`'"]$
  not_ours_after: >-
    (?ix) [,:]?\ (?:(?:is|for\ this\ is)\ for\ )?(?:you|users?|callers?)\ (?:can|may|must|should|could|need)\b | \ (?:was|were|has\ been)\ (?:removed|dropped)\b
    | \ (?:ends?\b(?!\ up)|would\b|could\b|on\ (?:this|the)\ (?:code|project)\b) | [`'"] | \(\)
    | \s+(?:might|may)\ (?:\w+\ )?be\ (?:needed|required|necessary|possible)\b | \s+elsewhere\b
    | \s+for\ (?:\w+\ )?(?:users|callers)\ is\b | (?:\s+\w+){0,3}\s+(?:is|are)\ (?:available|possible)\b
  dated: '(?i:todo|fixme|xxx)\b[ :]*(?:[(\[][^()\[\]\n]{0,40}?[)\]]?[ :,]*)?(?:(?:by|due|before)[ :]+)?(?P<date>20\d\d-(?:0[1-9]|1[0-2])-(?:[0-2]\d|3[01]))\b'
  # A TODO waits for an event, and not for someone's time or for a state of the program. The first is a quick test.
  may_await: '(?i)\b(?:once|when|after|until|soon|next)\b'
  awaits: >-
    (?ix) \b(?:once|when|after|until|as\ soon\ as)\ (?:
        (?:it'?s\ |they're\ )?(?:available|supported|fixed|released|merged|implemented|stabili[sz]ed|upstreamed)(?![\w-]|\ (?!in\b|by\b|on\b|upstream))
      | we(?:'ve|'re|\ have|\ are|\ can|\ fully|\ finally)?\ (?:drop|deprecat|upgrad|bump|migrat|switch(?:ed)?\ (?:over|to)|mov\w+\ to|updat\w+\ to|stop\w*\ (?:support|us)|no\ longer|(?:only\ )?support|requir|releas|ship|fix|implement|(?:get|got)\ rid)
      | (?:dropping|deprecating|upgrading|migrating|(?:switching|moving|updating)\ to)\b
      | (?:(?![.;,]\s|\b(?:if|that|which)\b).){1,70}?(?:\b(?:is|are|gets?|ha(?:s|ve)\ been|becomes?)|'s)\ (?:\w+ly\ )?
        (?:fixed|merged|released(?=\W*$|[.,])|implemented|deprecated|stabili[sz]ed|upstreamed|upgraded|migrated|landed|shipped|retired|ported|rolled\ out|EOL|GA)\b
      | (?:(?![.;,]\s).){1,50}?\ (?:lands|ships|(?:adds|gains|has|gets)\ (?:\w+\ )?support)\b )
    | (?<!\bat\ )(?<!than\ )(?<!only\ )\b(?:once|as\ soon\ as)\ (?:we\b(?!\ (?:have\ (?:the\ |more\ )?time|know|understand|decide|figure))|(?:(?![.;,]\s).){1,60}?\b(?:supports?|supported|available|stable|no\ longer)\b)
    | \b(?:remov(?:e|ed)|deleted?|drop|revert(?:ed)?|(?:re-?)?enabled?|uncomment|unskip|restore|replaced?|switch|get\ rid\ of|clean\ ?up|simplif(?:y|ied))\b
      (?:(?![.;]\s).){0,100}? \b(?: (?<!\bat\ )(?<!than\ )once\ (?!possible|more|again|per\b|for\b|and\b|in\b)\w | as\ soon\ as\ (?!possible)\w
      | (?:when|after)\ (?:(?![.;,]\s).){0,70}?\b(?:no\ (?:longer|more)(?!\ (?:needed|necessary|used|required))|supports?|supported|available|removed|removing|dropped|gone|resolved|stable|fix(?:es|ing)?|releases?|migrat\w+|transition|upgrade|period|roll-?out|refactor\w*)\b )
    | \b(?:in|for|with|after|before|on|at)\ (?:the\ )?next\ (?:(?:major|minor|breaking|API|ABI)\ )*(?:release|version|major)\b
  # A TODO with one of these means the ticket above it.
  takes_up: '(?i)\b(?:remove\w*|delete|drop|revert|(?:re-?|un)(?:enable|comment|skip|pin)|enable|restore|fix\w*|once|when|until|after|above|resolved?|issue|bug|implement|support|investigate|this|that|it)\b'
  # A word in capitals that stands as TODO does; and those that are never a project's own for a workaround.
  own_word: '(?:^|(?<=[,;.(^v#/] )|(?<=[(@]))(?P<word>[A-Z]{3,20})(?=[,:(]| [(§]| - )'
  common_words: [NOTE, NOTES, SEE, REF, REFS, XREF, LINK, URL, INFO, FYI, WARNING, WARN, IMPORTANT, CAUTION, SAFETY, SECURITY, FIX, FIXES,
                 FIXED, CLOSES, TEST, TESTS, TST, CASE, REGRESSION, REGR, ENH, DOC, DOCS, PERF, DEPR, DEPRECATED, CLN, FEATURE, NEW, ADDED,
                 CHANGED, BUGFIX, ISSUES, TICKET, JIRA, GITHUB, SOURCE, CONTEXT, RUN, CHECK, ERROR, NOLINT, NOLINTNEXTLINE, NOQA,
                 TODO, FIXME, HACK, WAR, AND, THE, NOT]
  # In a script or a CI file, a string after this is read as a comment.
  key_of_a_reason: '(?i)[\s-]*"?(?:skip\w*|disabled?\w*|(?:\w+[_-])?reason|because|comment)"?\s*[:=]\s*'
  # A dependency that is held back, in a file that lists some.
  manifest: >-
    (?ix) requirements | constraints | (?:^|/)(?: pyproject\.toml | setup\.(?:py|cfg) | tox\.ini | pixi\.toml | pipfile | [^/]*environment[^/]*\.ya?ml | cargo\.toml | go\.mod
    | gemfile | [^/]*\.(?:gemspec|gradle|gradle\.kts|versions\.toml|props|csproj|cabal) | pom\.xml | [^/]*dockerfile[^/]* | conanfile\.\w+ | pubspec\.yaml | mix\.exs
    | pnpm-workspace\.yaml | \.pre-commit-config\.yaml | dependabot\.ya?ml )$ | \.github/workflows/
  build_file: '(?i)(?:^|/)(?:makefile|build|workspace|cmakelists\.txt|[^/]*dockerfile[^/]*)$|\.(?:ya?ml|toml|cfg|ini|mk|cmake|bazel|bzl|bazelrc|gradle|kts|props|targets|\w*proj|xml|sh|ps1)$'
  pin: >-
    (?x) [\w\]"',]\ ?(?:<=?|!=|==|~=)\ ?v?\d+(?:\.[\d*]|["',\s]*$) | ["'](?:<=?|!=|=)\ ?\d | ^\s*-\ [\w.-]+\ ?=\ ?\d | ^\s*(?:replace|exclude)\b | \ =>\ \S+\ v\d
    | \b(?:rev|strictly|force)\b | <(?:[\w.-]*[vV]ersion|exclusions?)> | \bVersion="\[?\d | git\+\S+@ | \bdependency-name:
  # The code waits for the ticket.
  waits: >-
    (?ix) \b(?:until|till|pending|awaiting|wait(?:s|ing)?\ (?:for|on)|blocked\ (?:by|on))\ (?:(?:the|a|an|fix|for|of|issue|bug|PR|upstream|resolution|we|have|get)\ ){0,4}[(<]?§
    | \b(?:until|till|once|when|after|as\ soon\ as|if)\b[^.;]{0,60}§[^.;]{0,40}?\b(?:(?:is|are|gets?|has\ been|have\ been)\ (?:\w+\ )?(?:fixed|resolved|merged|closed|released|addressed|implemented|done|solved|available|landed|in\b)|lands|ships)
    | §[^.;]{0,20}?\b(?:when|once)\ (?:(?:it|that|this)(?:'s|\ is|\ becomes|\ will\ be)\ )?(?:available|released|merged|implemented|lands|ships)\b
    | \b(?:until|once|when|after)\ (?:we\ (?:fix|resolve|address|implement)|(?:this|that|it|the\ \w+)\ (?:is|gets|has\ been)\ (?:fixed|resolved|addressed|released))
    | \b(?:re-?enable|uncomment|unpin|unskip|revert|remove|delete|drop|restore|be\ (?:removed|deleted|dropped|reverted|re-?enabled|simplified))(?:\ (?:this|these|it|me|them)(?:\ \w+)?)?\ (?:when|once|after|as\ soon\ as)\ [^.;]{0,60}(?:§|\b(?:fix|resolv|releas|merg|support|upgrad|land))
    | \btemporar(?:il)?y\ (?:disabl|skip|pin|exclud|ignor|turn|remov|comment|revert|fix|solution|measure|patch)
    | \b(?:disabled?|skip(?:ped|ping)?|pin(?:ned)?|excluded?|ignored?|commented\ out|turned\ off)\b[^.;]{0,40}\b(?:for\ now|temporarily|until)\b
  # The ticket tells how the code came to be, or what a test checks.
  history: >-
    (?ix) \b(?: regression\ (?:test|for|check) | regress\w*\ of | (?:tests?|testing|test[- ]?cases?|coverage)\ (?:for|of|from|that|case) | repro\w* | originally | previously | formerly
    | used\ to\ (?:be|fail|crash|raise|throw|cause|hang|return|panic) | no\ longer\ (?:fail|crash|raise|throw)\w* | (?:copied|taken|adapted|derived|borrowed|ported|vendored|inspired)\ (?:from|by) | based\ on
    | also\ tests? | ^(?:Test\w+\ )?(?:test|check)s?\b | bug\ (?:report|cases?) | discuss(?:ion|ed) | rationale | reported\ (?:in|by|via|at) | (?:added|introduced|implemented|changed|removed)\ (?:in|by)\ § | (?<!has\ a\ )fix(?:es|ed)?\ (?:for\ |in\ |by\ )?(?:issue\ )?§
    | (?:make\ sure|ensures?|checks?|verif(?:y|ies))\ (?:that|we) | should(?:\ not|n't) | (?:was|were)\ (?:a\ bug|\w+ing) | would\ (?:previously|have) | before\ (?:PR\ )?§ )
  # In a test, a comment that opens with a ticket or quotes its title says what is checked.
  test_file: '(?i)(?:^|[/_.-])(?:tests?|specs?|testing)(?:[/_.-]|$)|(?-i:Tests?\.\w+$)'
  heading: '(?i)^(?:\w+:? ){0,2}\W{0,2}§|§:? "'
  # The ticket is named as the cause.
  cause: >-
    (?ix) \b(?:because\ of|due\ to|owing\ to|affected\ by|suffers?\ from|bitten\ by|(?:runs?|running)\ into|to\ (?:avoid|prevent|mitigate|dodge|sidestep|circumvent)|(?:avoids?|mitigates?|hits?|triggers?))\ (?:(?:the|a|an|this|following|known|upstream|open|issue|bug|PR|in|described|hitting|triggering):?\ ){0,4}[(<]?§
    | \b(?:because\ of|due\ to|owing\ to|to\ avoid)\ (?:[\w+.-]+\ ){0,4}(?:bugs?|limitations?|defect|flakiness|issues?)\b
    | \b(?:disabled?|disabling|skip(?:ped|ping)?|pin(?:ned|ning)?|excluded?|commented\ out|turned\ off)\b[^.;]{0,60}(?:\b(?:because|due\ to|fails?|failing|flak\w+|broken)\b|\b(?:by|via|per)\ §|[:,]\ (?:see\ )?§)
    | \b(?:tracked\ (?:here|in|by|at|as|under)|tracking\ (?:issue|bug|ticket)(?:\ is)?):?\ (?:(?:issue|bug)\ )?[(<]?§
    | [\w.,]\ (?-i:(?!(?:See|Fix\w*|For|The|This|In|Per)\ )[A-Z][\w+]+\ bugs?)\ §
    | \b(?:known|upstream|compiler|driver|kernel|linker|browser|toolchain)\ (?:bug|issue|limitation|defect)\b
    | \b(?:currently|still)\ (?:fail\w*|broken|crash\w*|wrong|hangs?|flaky|unsupported|(?:does|do|is|are)(?:\ not|n't))\b | \b(?:is|are)\ (?:flaky|broken)\b | \bnot\ (?:yet\ (?:supported|implemented|fixed|possible)|(?:supported|implemented|fixed|possible)\ yet)
  # A sentence tells what goes wrong today, and ends with a colon and the ticket.
  fault_and_colon: >-
    (?ix) \w\ (?:(?:is|are|does|do|can|will)(?:\ not|n't|not)|fails|crashes|hangs|breaks|broken|rejects|chokes)\b
    [^.;§]{0,80} (?<!\bsee)(?<!\bissue)(?<!\binfo)(?<!\bdetails) :\ §\W*$
  # Something is amiss. That makes a marker of another project's ticket.
  fault: >-
    (?ix) \b(?: bugs? | buggy | broken | breaks? | fail\w* | crash\w* | hangs? | segfault\w* | errors? | warn\w+ | ICE | miscompil\w+ | false[- ]positives? | incorrect\w* | wrong\w*
    | incompatib\w+ | unsupported | cannot | unable | not(?!\ (?:just|only)\b) | flak\w+ | leaks? | slow | problems? | limitations? | issues?\ (?:with|in) | avoid\w* | prevent\w* | disabl\w+ | skip\w*
    | because | due\ to | otherwise | needed | needs? | required | necessary | must | have\ to | instead | for\ now | temporar\w+ | until | yet | upstream | pin\w* | reject\w* | complain\w* | missing | lacks?
    | no\ (?:\w+\ )?(?:way|support) | no\ longer | impossible | unaware | corrupt\w* | deadlock\w* | panics? | ignores | only\ (?:works|supports) | has\ a\ fix )\b | n't\b
  # Beside `suppression`, a comment that names one of these tells of its fault, so the project's own ticket is a reason too.
  tool: '(?i)\b(?:gcc|clang|msvc|nvcc|nvhpc|icc|icpx|hipcc|xcode|safari|firefox|webkit|jruby|truffleruby|pypy)\b|\bg\+\+'
  # The same holds beside code that silences a tool or tests for one, and beside a decorator.
  suppression: '(?i)^\s*@\w|^\s*#\s*(?:el)?if|^\s*#\s*pragma|type: ?ignore|pyright: ?ignore|noqa|nolint|eslint-disable|@ts-(?:ignore|expect)|suppress|nowarn|ignore:|-Wno-|#\[allow'

tests:
  # Macros whose first two arguments are the suite and the test.
  suite_and_name: '(?:\w+_)?(?:TEST|TEST_[FP]|TEST_[FP]_\w+)'
  # Macros whose first string, or else first argument, names the test.
  name_only: '(?:\w+_)?(?:TEST_CASE|SCENARIO)(?:_\w+)?'
  # Macros in whose arguments DISABLED_ turns a test off.
  can_disable: '(?:\w+_)?TEST(?:_\w+)?'
  # Plain functions that are tests.
  functions: '(?:[Tt]est|Benchmark)\w*'

# A project's own function, decorator, alias or macro that holds a skip is followed to its calls if it does nothing
# else, or if one of these says that skipping is its job.
helpers:
  names: >-
    (?x) (?i: skip | xfail | flak[ey] | quarantin | known_?(?:fail|bug|issue) | expect(?:ed)?_?fail )
    | ^_*(?i: requires? | needs? | assume | only | disabled? | ignored? | broken | unless | pending | fixme )(?![a-z])
    | (?:_only|Only|_ONLY)$
  folders: '(?:^|/)(?:skip|flak[ey])\w*/[^/]+$'
  ticket_parameters: '(?i)(?:github|gh|jira)?_?(?:issue|ticket|bug)_?(?:id|num|number|no|nr|url|link)?'
  # What a reason has before the place of a ticket's number.
  ticket_forms: >-
    (?x) ( https?://[\w.:/-]{1,200}(?:/(?:issues?|pull)/|/browse/[A-Z]+-|\?id=|bug\.com/) | (?:[\w-]{1,50}/[\w.-]{1,50})?\#
      | \b(?:[A-Z]{2,10}|gh)- | \b[Ii]ssue\  ) (?: %[dsv] | \{ | \$ | ["'][\s\\]*(?:[+,\#]|<<) )
  # A runner calls these.
  hooks: '(?i)_*(?:set_?up|tear_?down|before|after|init|main|run|call|new|test_?body)(?:_?(?:test|class|suite|case|module|method|function|each|all))*_*'
