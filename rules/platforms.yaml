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
  freebsd: 'freebsd'
  android: 'android'
  x86_64: 'x86[_-]64|amd64|x64'
  arm64: 'arm64|aarch64'
  s390x: 's390x'
  ppc64le: 'ppc64le'
  riscv64: 'riscv64'

# GPU targets, each its own name.
targets: ['gfx[0-9][0-9a-fx]*', 'sm_[0-9]+a?']

# Each of these turns a test for a platform into its opposite.
negations:
  - '!=(?!\s*(?:[\w:]*npos|nullptr|NULL|-1|[\w.]*end\(\)))|\bnot in\b'
  - '==\s*(?:[\w:]*npos|nullptr|NULL|-1|[\w.]*end\(\)|[Ff]alse)|\bis False'
  - '(?:(?i:unless|non|without)|(?<![A-Za-z])(?:NO|NOT)|Not|_not)(?=[_A-Z])|\bEnabled'
  - 'str\w*cmp\((?!.*[=!]=)|\.compare\((?!.*[=!]=)'

# A test that names a platform, but may hold on only some runs there.
unclear: '[<>]|(?i:version|older|newer|before|after|least)|\?'

# A test of the test's own parameter.
parameter: 'GetParam\(|\bTypeParam\b|\brequest\.param\b'
