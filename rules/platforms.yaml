# The words by which a skip's name or condition says where it applies. All are matched in lower case, as whole words.

# Each name, and its spellings in code and in the names of platforms.
spellings:
  asan: 'a_?san|address_?sanitizer|sanitize_?address'
  hwasan: 'hwasan|hwaddress_sanitizer'
  tsan: 't_?san|thread_?sanitizer|sanitize_?thread'
  msan: 'm_?san|memory_?sanitizer|sanitize_?memory'
  ubsan: 'ub_?san|undefined_(?:behavior_)?sanitizer'
  miri: 'miri'
  valgrind: 'valgrind'
  windows: 'windows|win(?:32|64)?'
  linux: 'linux|ubuntu|debian|fedora|rhel'
  macos: 'mac(?:_?os)?|darwin|osx|apple'
  freebsd: 'free_?bsd'
  openbsd: 'open_?bsd'
  netbsd: 'net_?bsd'
  solaris: 'solaris|sun_?os'
  aix: 'aix'
  android: 'android'
  ios: 'ios'
  cygwin: 'cygwin'
  emscripten: 'emscripten|pyodide'
  wasi: 'wasi(?:p1)?'
  plan9: 'plan9'
  x86_64: 'x86[_-]64|amd64|x64'
  i386: 'i[36]86|ia32'
  arm64: 'arm64|aarch64'
  arm32: 'arm32|armv7l?|armhf'
  s390x: 's390x'
  ppc64le: 'ppc64le'
  riscv64: 'riscv64'
  wasm: 'wasm(?:32)?'
  cpython: 'c_?python[0-9]*'
  pypy: 'py_?py[0-9]*'
  graalpy: 'graal_?(?:py|vm)[0-9]*'

# GPU targets, each its own name. They are one more family.
targets: ['gfx[0-9][0-9a-fx]*', 'sm_[0-9]+a?']

# A platform is exactly one of each. A name that shows none of a family shows neither that it is one nor that it is not.
families:
  - [windows, linux, macos, freebsd, openbsd, netbsd, solaris, aix, android, ios, cygwin, emscripten, wasi, plan9]
  - [x86_64, i386, arm64, arm32, s390x, ppc64le, riscv64, wasm]
  - [cpython, pypy, graalpy]

# Unless its name shows another of the family, a platform is this.
defaults: [cpython]

# What code asks to learn where it runs, and for each answer the platforms that give it: `a+b`, or `a+not b`.
questions:
  'sys\.platform':
    {win32: windows, linux: linux, darwin: macos, cygwin: cygwin, emscripten: emscripten, wasi: wasi, aix: aix,
     android: android, ios: ios, sunos5: solaris, freebsd14: freebsd, openbsd7: openbsd, netbsd10: netbsd}
  'platform\.(?:system\(\)|uname\(\)\.system)':
    {Windows: windows, Linux: linux, Darwin: macos, FreeBSD: freebsd, OpenBSD: openbsd, NetBSD: netbsd, SunOS: solaris,
     AIX: aix, Android: android, iOS: ios, Emscripten: emscripten}
  'os\.name': {nt: windows, posix: not windows}
  '(?:platform\.machine\(\)|(?:os|platform)\.uname\(\)\.machine)':
    {x86_64: x86_64+not windows, AMD64: x86_64+windows, aarch64: arm64+not macos+not windows,
     arm64: arm64+not linux+not windows, ARM64: arm64+windows, i386: i386, i686: i386, armv7l: arm32, s390x: s390x,
     ppc64le: ppc64le, riscv64: riscv64, wasm32: wasm}
  'platform\.python_implementation\(\)': {CPython: cpython, PyPy: pypy, GraalVM: graalpy}
  'sys\.implementation\.name': {cpython: cpython, pypy: pypy, graalpy: graalpy}
  'runtime\.GOOS|target_os':
    {windows: windows, linux: linux, darwin: macos, macos: macos, freebsd: freebsd, openbsd: openbsd, netbsd: netbsd,
     solaris: solaris, aix: aix, android: android, ios: ios, plan9: plan9, wasip1: wasi, wasi: wasi, js: wasm}
  'runtime\.GOARCH|target_arch':
    {amd64: x86_64, x86_64: x86_64, '386': i386, x86: i386, arm64: arm64, aarch64: arm64, arm: arm32, s390x: s390x,
     ppc64le: ppc64le, riscv64: riscv64, wasm: wasm, wasm32: wasm}
  'target_family': {windows: windows, unix: not windows, wasm: wasm}
  'process\.platform|(?:os\.)?platform\(\)':
    {win32: windows, linux: linux, darwin: macos, freebsd: freebsd, openbsd: openbsd, sunos: solaris, aix: aix,
     android: android}
  'process\.arch|(?:os\.)?arch\(\)': {x64: x86_64, ia32: i386, arm64: arm64, arm: arm32, s390x: s390x, riscv64: riscv64}
  'os\.type\(\)': {Windows_NT: windows, Linux: linux, Darwin: macos}
  'CMAKE_(?:HOST_)?SYSTEM_NAME': {Windows: windows, Linux: linux, Darwin: macos, FreeBSD: freebsd, Android: android}

# Whole conditions that say the same as another.
synonyms:
  'hasattr\(sys, ["'']pypy_(?:version|translation)_info["'']\)': pypy
  '["'']__pypy__["''] in sys\.(?:builtin_module_names|modules)': pypy
  'hasattr\(sys, ["'']getwindowsversion["'']\)': windows
  '(?i:(?:is_?)?(?:unix|posix))': '!windows'

# The other words that a name such as `isRunningOnWindows` may have. With any more, it may hold on only some runs there.
fillers: [
  and, any, arch, architecture, broken, build, built, bug, cfg, check, cmake, compiled, config, cpu, current,
  defined, device, disable, disabled, enable, enabled, expect, expected, fail, failing, fails, failure, 'false', feature,
  flaky, for, get, gpu, gtest, has, host, if, ignore, in, is, isosplatform, k, known, mark, 'no', non, not, 'on', only, or, os, platform, run,
  running, sanitize, sanitizer, skip, skipif, skipped, sys, system, t, target, test, tests, 'true', under, unless,
  use, using, value, when, with, without, xfail,
]

# Each of these turns a test for a platform into its opposite.
negations:
  - '!=(?!\s*(?:[\w:]*npos|nullptr|NULL|-1|[\w.]*end\(\)))|\bnot in\b'
  - '==\s*(?:[\w:]*npos|nullptr|NULL|-1|0$(?<!\) == 0)|[\w.]*end\(\)|[Ff]alse)|\bis False|\bis not True'
  - '(?:(?i:unless|non|without|only)|(?<![A-Za-z])(?:NO|NOT|no|not)|Not|_not)(?=[_A-Z])|(?i:_only|Only)\b|\bEnabled'
  - 'str\w*cmp\((?!.*[=!]=)|\.compare\((?!.*[=!]=)'

# A test that names a platform, but may hold on only some runs there.
unclear: '[<>]|(?i:version|older|newer|before|after|least)|\{\{'

# The reading of an environment variable, with its name. A platform's name does not show what is set.
environment: '(?i)[\w.:]*\b(?:environ|getenv|lookupenv|getproperty|env)\b(?:\.get)?(?:\([^()]*\)|\[[^][]*\]|\.\w+|\{\w*\})?'

# The test's own parameter.
parameter: '\bGetParam\(\)|\bTypeParam\b|\brequest\.param\b'
