# How tickets are spelt. Patterns are Python regular expressions. Their named groups make the reference:
#   repo + number   that repository's issue        number          this repository's issue
#   project + number  resolved by config or a URL  key + number(s)  a Jira key            url  any other tracker
#   alias + number  that of the repository in `aliases`      ref  a private tracker's, kept as it is
# The first pattern to match a piece of text takes it. One with no named group only keeps later ones away.
# An entry may be a mapping: its `pattern`, the `edition` that first knew it, and a `ref` to make from its groups.
# For speed, it is tried only on a text that `holds` one of some pieces, in lower case. So each match must have one.

in_names:
  - '(?:WORKAROUND|SKIP_IF)_+(?:FOR_)?(?:(?:GH|GITHUB)_)?(?:ISSUE|GH)_?(?P<number>\d+)(?=_|$)'
  - '^(?:ISSUE|GH)_?(?P<number>\d+)(?=_WORKAROUND)'
  - '(?:WORKAROUND|SKIP_IF)_+(?:FOR_)?(?P<project>[A-Za-z]\w*?)_ISSUE_?(?P<number>\d+)(?=_|$)'
  - '^(?P<project>[A-Za-z]\w*?)_ISSUE_?(?P<number>\d+)(?=_WORKAROUND)'
  - '(?<=_)ISSUE_(?P<key>[A-Z]{2,10})_(?P<numbers>\d{6,})(?=_|$)'
  - '(?<=_)ISSUE_(?P<project>[A-Za-z]+)_(?P<number>\d+)(?=_|$)'
  - '(?:WORKAROUND|SKIP_IF)_(?P<key>[A-Z]{2,10})_(?P<numbers>\d{2,}(?:_\d{2,})*)(?=_|$)'
  - '(?<![A-Za-z0-9])(?P<key>[A-Z]{2,10})_(?P<numbers>\d{2,}(?:_\d{2,})*)(?=_WORKAROUND)'
  - '(?<![A-Za-z0-9])(?P<key>[A-Z]{2,10})_(?P<numbers>\d{5,}(?:_\d{2,})*)(?=_|$)'

in_text:
  - holds: [github.com/]
    pattern: '(?i)(?<![\w.-])(?:https?://)?(?:www\.|redirect\.)?github\.com/(?P<repo>[\w-]+/[\w.-]+)/(?:issues|pull)/(?P<number>\d+)(?:(?![,;]\s?h)\S)*'
  - holds: [go.dev/, golang.org/]
    pattern: '(?<![\w.-])(?:https?://)?(?P<alias>go\.dev|golang\.org)/issues?/(?P<number>\d+)(?:(?![,;]\s?h)\S)*'
  - holds: ['/browse/', '/issue']
    pattern: 'https?://[\w.:/-]{1,200}/(?:browse|issues?)/(?P<key>[A-Z][A-Z0-9]+)-(?P<number>\d+)(?:(?![,;]\s?h)\S)*'
  - holds: ['://', gitlab., bug]
    pattern: '(?<![\w./-])(?P<url>(?:https?://|(?:gitlab|bugzilla|bugs)\.)[\w.:/+-]{1,200}(?:/(?:issues?|merge_requests|work_items|tickets?|\+?bugs?|pulls?)/|/(?:show_bug\.cgi|detail|bug\.php|view\.php|bugreport\.cgi|view_bug(?:\.do)?)\?\w{0,6}(?:id|bug)=)\d+)(?:(?![,;]\s?h)\S)*'
  - holds: [bug, issue, tracker, '/pr', '/b/']
    pattern: '(?<![\w./-])(?P<url>(?:https?://)?(?:(?:(?:bugs?|issues?|issuetracker|tracker|[a-z]{2,6}bug)\.[a-z.]{2,60}|(?:gcc\.gnu|llvm)\.org(?=/PR))/(?:issue|PR|pr|[a-z0-9]{2,20}/)?|[a-z0-9.-]{1,60}\.(?:com|org|dev|io|net)/(?:issues?|bugs?|b)/)\d{2,})\b(?![.-]\w)(?:(?![,;]\s?h)\S)*'
  - holds: [visualstudio., microsoft., nvidia., apple.]
    edition: 2
    pattern: '(?P<url>https?://(?:developercommunity2?\.visualstudio\.com/(?:t|content/problem)|connect\.microsoft\.com/\w+/feedback|[\w.]*nvidia\.com/nvidia_bug|feedbackassistant\.apple\.com/feedback)/(?:[^\s/]+/)?\d{5,})(?:(?![,;]\s?h)\S)*'
  - holds: ['://', www.]
    pattern: '(?:https?://|www\.)\S+'
  - holds: [b/, 'rdar:']
    pattern: '(?<![\w./-])(?P<ref>b/\d{7,10}|rdar://(?:problem/)?\d{6,})\b(?![./-]\w)'
  - holds: ['#']
    pattern: '(?<![\w./-])(?P<repo>[A-Za-z0-9][\w-]*/[\w.-]+)(?<!\.md)(?<!\.rst)(?<!\.html)(?<!\.txt)#(?P<number>\d+)\b'
  - holds: ['llvm-']
    edition: 2
    pattern: '(?<![\w/-])LLVM-(\d{4,6})\b(?![.-]\d)'
    ref: 'llvm/llvm-project#\1'
  # Ordinals, diagnostics, standards, colours, operands, a verb and a processor.
  - holds: ['#']
    pattern: '(?i)\b(?:rule|step|item|case|note|option|point|figure|example|attempt|try|test|argument|arg|parameter|operand|pass|device|thread|number|no\.)s? ?#\d\d?\b|\bthe #\d\b'
  - holds: ['#']
    edition: 2
    pattern: '(?<!\w)#[1-9] (?:above|below)\b'
  - holds: ['#', issue, defect]
    pattern: '(?i)\b(?:line|warning|error|diagnostic|pep|rfc|section|proposal|paper|defect report|dr)s? ?#\d+|\b(?:core|cwg|lwg|ewg) (?:issue|defect)s? #?\d+'
  - holds: ['#']
    pattern: '(?i)\b(?:colou?rs?|background|solid|gr[ae]y|fill|stroke|border):?(?: (?:is|to|of))? #(?:\d{3}){1,2}\b|#(?:\d{3}){1,2} (?:as |is |for )?(?:an? |the )?(?:\w+ )?colou?r|\b(?:change|set) (?:\w+ )?to #(\d)\1\1\b'
  - holds: ['#', 'issue ', gh100, gh200]
    pattern: '\b[rxw]\d\d?, ?#\d+|\b(?:we|they|will|can|may|must|should|would) issue \d+|\bGH[12]00\b'
  - holds: [issue_]
    pattern: '(?<!\w)(?!\w*(?:WORKAROUND|SKIP))(?:(?P<project>[A-Z][A-Z0-9]{0,30})_)?ISSUE_(?P<number>\d+)(?:_\w*)?\b'
  - holds: ['_']
    pattern: '(?<![\w-])(?=[A-Z]+_\d{5}|SWDEV_)(?P<key>[A-Z]{2,10})_(?P<numbers>\d{2,}(?:_\d{2,})*)\b'
  - holds: [todo, fixme]
    pattern: '\b(?:TODO|FIXME) ?\((?!(?:19|20)\d\d\))(?P<number>[1-9]\d{2,5})\)'
  - holds: [gh, github]
    pattern: '(?i)\b(?:GH|GitHub)(?:[-#]| #| issue #?)?(?P<number>\d+)\b(?![.-]\d)'
  - holds: ['#', issue]
    pattern: '(?i)(?:(?<![\w/.+-])(?!(?:issue|bug|PR|ticket)s? #)(?P<after>[a-z][\w+-]{0,30})(?:''s|\.js)? )?(?:(?P<noun>\b(?:issue|bug|PR|pull request|ticket)s?:? ?#|\bissue:?[ _-])|(?:(?<![\w&/#$-])|(?<=\d/))#)(?P<number>[1-9]\d{0,6})\b(?![.-]\w)'
  - holds: ['-']
    pattern: '(?<![\w-])(?P<key>[A-Z]{2,10})-(?P<number>[1-9]\d*)\b(?![.-]\d|-[a-z])'
  - holds: ['gh:', 'gh ']
    edition: 2
    pattern: '(?i)\bGH(?:: ?#?| )(?P<number>[1-9]\d{1,6})\b(?![.-]\d)'
  - holds: ['#']
    edition: 2
    pattern: '(?<![\w./@#-])(?P<project>(?![A-Z]+#|pkcs#)[A-Za-z][\w-]{1,38}[A-Za-z0-9])#(?P<number>[1-9]\d{0,6})\b(?![.-]\w)'
  - holds: [gcc, 'g++']
    edition: 2
    pattern: '(?i)(?<![\w-])(?:gcc|g\+\+)(?: (?:bug|PR) ?|-)(?:[a-z+-]+/)?(\d{5,6})\b'
    ref: 'https://gcc.gnu.org/bugzilla/show_bug.cgi?id=\1'
  - holds: [bpo]
    edition: 2
    pattern: '(?i)(?<![\w-])bpo[- ]?(\d{4,7})\b'
    ref: 'https://bugs.python.org/issue\1'
  - holds: [bug]
    edition: 2
    pattern: '(?i)(?<![\w-])nv ?bugs?[ :/-]{0,2}(\d{6,10})\b'
    ref: 'nvbug/\1'
  - holds: ['-']
    edition: 2
    pattern: '(?<![\w-])(?P<ref>[A-Z][a-z]+[A-Z][A-Za-z]{1,10}-\d{5,10})\b(?![.-]\w)'
  - holds: [' bug ']
    edition: 2
    pattern: '(?i)(?<![\w-])(?P<project>[a-z][\w+]{1,20}) bug (?P<number>[1-9]\d{4,7})\b(?![.-]\d)'

# A ticket like this is some vendor's: in a tracker of its own that is not Jira, or in the Jira of a toolchain.
vendors_tickets: 'https://|rdar:|nvbug/|[A-Z][a-z]\w+-\d|(?:JDK|KT|SWDEV|QTBUG)-\d'

aliases: {go.dev: golang/go, golang.org: golang/go}

# Upper-case words before a number that are no Jira project.
not_keys: [AES, AMD, ANSI, API, ARM, ASCII, AVX, BASE, BCP, BF, BIP, BIT, BSD, BUG, CC, CEP, CIFAR, CLANG, COVID, CP, CPP, CRC,
           CUDA, CVE, CWE, CWG, CXX, DR, ECMA, EIP, EPSG, ERC, ES, FIPS, FLIP, FOR, FP, GCC, GEN, GFX, GH, GL, GLIBC, GMT,
           GPL, GPT, HIP, HTTP, IEC, IEEE, INT, IOS, ISO, ISSUE, JAVA, JDK, JEP, JSR, KEP, KIP, LATIN, LEVEL, LGPL, LINUX,
           LLVM, LWG, MACOS, MAX, MD, MI, MIN, MSVC, NAVI, NEP, NVCC, OPENCL, PDEP, PEP, PIP, PKCS, PR, PYTHON, RFC, RHEL,
           RISC, ROCM, RS, RSA, RV, SDK, SE, SHA, SIP, SLEP, SLES, SM, SPEC, SQL, SSE, TLS, UBUNTU, UCS, UINT, UTC, UTF,
           VEGA, VERSION, VS, WAVE, WIN, WINDOWS, XXX,
           BLOCK, BOOST, CUDNN, DDR, GTX, MPEG, OPENSSL, PCIE, QT, RESNET, RTX, SIZE, TILE, USB, VGG]
# With this many digits, the number after such a word is no version or proposal: JDK-8242008.
ticket_digits: 7

# A number right after one of these words is another project's ("clang issue 12"). Later in the clause, it is doubtful.
other_projects: [upstream, android, apple, bazel, boost, chrome, chromium, clang, cmake, cpython, eigen, firefox, gcc,
                 glibc, golang, gtest, googletest, intel, llvm, mesa, microsoft, msvc, numpy, nvcc, nvidia, pandas,
                 pytest, pytorch, qt, rust, scipy, tensorflow, their, webkit]

# These count only right next to the number: "python bug #12" is Python's, and "hangs on python 3.12 (#12)" is ours.
other_trackers: [bugzilla, django, gitlab, go, java, jdk, jira, kernel, linux, node, nodejs, nvbug, python, torch]

# After one of these, a number is this repository's. After another word, "#2" is taken for an ordinal, and with a
# capital the word may be a project's name ("OpenBLAS issue 12"), which makes the link doubtful.
plain_words: [a, about, after, also, an, and, at, before, blocked, blocking, both, by, cf, check, closes, created, fails,
              failing, filed, fix, fixed, fixes, fixme, follow, for, from, hack, in, is, known, needs, note, of, "on",
              once, open, opened, or, our, pending, per, public, raised, re, ref, refer, reference, refs, reported, see,
              the, this, to, todo, track, tracked, tracking, tracks, until, when, with, xref, xxx]

# With a capital, before "issue 12", these only start a sentence.
kinds_of_issue: [accuracy, build, correctness, flaky, main, memory, new, original, performance, precision,
                 related, relevant, same, tracker, workaround]

# Earlier in the same sentence, these make a reference background, not the reason for the marker.
background: '(?i)\b(?:see also|also see|related|similar|unlike|cf|regression test|tests? (?:is )?for|(?:tests?|checks?|ensures?) that|test (?:checks|covers)|verifies|reproduce[sr]|implements|(?:introduced|added|caused|exposed|broken) (?:in|by))\b|\bsince(?: \w+)? \W*$'

# But a workaround or a TODO may have no other ticket than the one directly after these.
points_on: '(?i)\b(?:see also|also see)[:,]? [(<]?\S+[#/]\d'

# A ticket that stands alone before these tells what is tested, if another follows them.
gives_its_own_reason: '\W*(?:Disabled|Skipped|Skipping|Ignored)(?: for now)? (?:because|due to|until)\b'

# But here the ticket tells of the fault, and not of the change that made it: "broken in 2.0, see #12".
points_to_the_fault: '(?i)\b(?:caused|broken) (?:in|by) [^#/]*[,(:] ?see:? $'
# Nor is a place a change: "broken in serve mode: #12".
tells_where_it_fails: '(?i)\bbroken in (?!(?:this|the following|commit|pr|pull)\b)[a-z][a-z -]*: ?#?$'

# A comment with these words is about the test, unless it also speaks of skipping it.
what_is_tested: '(?i)\b(?:regression|tests? (?:for|that|case)|verif(?:y|ies)|ensures?|checks? that|reproduc\w+)\b'

# A bare number in these folders is the vendored project's.
vendored_folders: [third_party, third-party, thirdparty, 3rdparty, 3rd_party, vendor, vendored, _vendor, external,
                   extern, externals, deps, tpls, node_modules]

# Bots that close idle issues from an ordinary account. Every GitHub App counts as a bot anyway.
stale_bots: [k8s-ci-robot, k8s-triage-robot, fejta-bot, gopherbot, openshift-bot]
