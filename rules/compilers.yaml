# What the preprocessor knows of compilers and toolkits. docs/versions.md says what is assumed here.
#
# A build is one variant of each family. A macro of the family that its variant does not list is not defined, and so is 0.
# A value is a number, `any`, or a formula that rises with the parts of the variant's `version`, which is a name under
# `versions` in the config. `build` is a number below 100000 that no minimum says anything about. Those under `maybe`
# are not known.

families:
  compiler:
    needles: [__GNUC, __clang, _MSC_, __apple_build]
    variants:
      - version: gcc
        macros: {__GNUC__: major, __GNUC_MINOR__: minor, __GNUC_PATCHLEVEL__: patch}
      - version: clang
        macros:
          <<:
            - &clang {__clang__: 1, __clang_major__: major, __clang_minor__: minor, __clang_patchlevel__: patch}
            - &as_gcc {__GNUC__: 4, __GNUC_MINOR__: 2, __GNUC_PATCHLEVEL__: 1}
      - version: apple-clang
        macros: {<<: [*clang, *as_gcc], __apple_build_version__: any}
      - version: msvc
        macros: &msvc {_MSC_VER: major * 100 + minor, _MSC_FULL_VER: major * 10000000 + minor * 100000 + patch}
      # clang-cl gives the version of the Visual Studio whose headers it uses.
      - version: clang
        macros: *clang
        beside: {version: msvc, macros: *msvc}
      - macros: {}
    # These borrow the macros above. Where a condition names one, those may have any value in its builds.
    posers:
      [__INTEL_COMPILER, __INTEL_LLVM_COMPILER, __ICC, __ICL, __NVCOMPILER, __PGI, __ibmxl__, __open_xl__, _CRAYC,
       __CC_ARM, __ARMCC_VERSION, __ARMCOMPILER_VERSION, __SUNPRO_C, __SUNPRO_CC, __LCC__, __TINYC__, __PCC__,
       __TI_COMPILER_VERSION__, __ghs__, __CODEGEARC__, __BORLANDC__, __PATHSCALE__, __FUJITSU]

  cuda compiler:
    needles: [__CUDACC, __NVCC__]
    variants:
      - macros: {}
      - macros: {__CUDACC__: 1}
        where: defined(__clang__)
      - version: cuda
        macros: {<<: &nvcc {__CUDACC_VER_MAJOR__: major, __CUDACC_VER_MINOR__: minor}, __NVCC__: 1}
        maybe: [__CUDACC__]
      # NVRTC, and nvc++
      - version: cuda
        macros: *nvcc
        maybe: [__CUDACC__, __CUDACC_RTC__]

# A header defines these, so each family may also be missing, unless the file has included one of `files`.
headers:
  cuda driver:
    needles: [CUDA_VERSION]
    files: [cuda.h]
    variants: [{version: cuda, macros: {CUDA_VERSION: major * 1000 + minor * 10}}]
  cuda runtime:
    needles: [CUDART_VERSION]
    files: [cuda_runtime.h, cuda_runtime_api.h]
    variants: [{version: cuda, macros: {CUDART_VERSION: major * 1000 + minor * 10}}]
  hip:
    needles: [HIP_VERSION]
    files: [hip/hip_version.h, hip/hip_runtime.h, hip/hip_runtime_api.h]
    variants:
      - version: rocm
        macros:
          HIP_VERSION: major * 10000000 + minor * 100000 + build
          HIP_VERSION_MAJOR: major
          HIP_VERSION_MINOR: minor
  rocm:
    needles: [ROCM_VERSION]
    files: [rocm_version.h, rocm-core/rocm_version.h]
    variants:
      - version: rocm
        macros: {ROCM_VERSION_MAJOR: major, ROCM_VERSION_MINOR: minor, ROCM_VERSION_PATCH: patch}
  boost msvc:
    needles: [BOOST_MSVC]
    home: &boost boost/config/
    variants:
      - version: msvc
        macros: {BOOST_MSVC: major * 100 + minor, BOOST_MSVC_FULL_VER: major * 10000000 + minor * 100000 + patch}
  boost gcc:
    needles: [BOOST_GCC]
    home: *boost
    variants:
      - version: gcc
        macros: {BOOST_GCC: &flat major * 10000 + minor * 100 + patch, BOOST_GCC_VERSION: *flat}
      # Under nvcc
      - version: gcc
        macros: {BOOST_GCC_VERSION: *flat}
  boost clang:
    needles: [BOOST_CLANG]
    home: *boost
    variants:
      - version: clang
        macros: {BOOST_CLANG_VERSION: *flat}
      # Boost turns Apple's number into LLVM's, which a minimum of Apple's own does not bound.
      - macros: {BOOST_CLANG_VERSION: any}
        if_configured: apple-clang

# With no minimum of its own, Apple's Clang is supported from the first release that is built on a supported LLVM.
followers:
  apple-clang:
    follows: clang
    # From this version of LLVM on, Apple's number for it is lower.
    majors: {15: 14, 16: 15, 17: 16, 18: 17}
    unless_named: [__apple_build_version__, __APPLE__]

# Features of lit, such as gcc-7: the version that each is of, and how many of its parts are that version's.
features:
  gcc: [gcc, 3]
  clang: [clang, 3]
  apple-clang: [apple-clang, 3]
  msvc: [msvc, 3]
  nvcc: [cuda, 2]
  nvrtc: [cuda, 2]
  cuda: [cuda, 2]
  rocm: [rocm, 3]

# What other projects' macros mean, in the form of `wrappers` in the config. `versions` says when to search for them.
wrappers:
  - needles: [BOOST_WORKAROUND]
    versions: [gcc, clang, apple-clang, msvc]
    meanings:
      BOOST_WORKAROUND(symbol, test): "!defined(BOOST_STRICT_CONFIG) && symbol != 0 && (symbol test)"

  - needles: [_CCCL_C, TEST_COMPILER, TEST_CUDA_COMPILER]
    versions: [gcc, clang, apple-clang, msvc, cuda]
    meanings:
      TEST_COMPILER(...): _CCCL_COMPILER(__VA_ARGS__)
      TEST_CUDA_COMPILER(...): _CCCL_CUDA_COMPILER(__VA_ARGS__)
      _CCCL_COMPILER(NVHPC): "!defined(__INTEL_COMPILER) && defined(__NVCOMPILER)"
      _CCCL_COMPILER(CLANG): "!defined(__INTEL_COMPILER) && !defined(__NVCOMPILER) && defined(__clang__)"
      _CCCL_COMPILER(CLANG, op, x): _CCCL_COMPILER(CLANG) && __clang_major__ op x
      _CCCL_COMPILER(CLANG, op, x, y): _CCCL_COMPILER(CLANG) && __clang_major__ * 100 + __clang_minor__ op (x) * 100 + (y)
      _CCCL_COMPILER(GCC):
        "!defined(__INTEL_COMPILER) && !defined(__NVCOMPILER) && !defined(__clang__) && defined(__GNUC__)"
      _CCCL_COMPILER(GCC, op, x): _CCCL_COMPILER(GCC) && __GNUC__ op x
      _CCCL_COMPILER(GCC, op, x, y): _CCCL_COMPILER(GCC) && __GNUC__ * 100 + __GNUC_MINOR__ op (x) * 100 + (y)
      _CCCL_COMPILER(MSVC):
        "!defined(__INTEL_COMPILER) && !defined(__NVCOMPILER) && !defined(__clang__) && !defined(__GNUC__)
        && defined(_MSC_VER)"
      _CCCL_COMPILER(MSVC, op, x): _CCCL_COMPILER(MSVC) && _MSC_VER / 100 op x
      _CCCL_COMPILER(MSVC, op, x, y): _CCCL_COMPILER(MSVC) && _MSC_VER op (x) * 100 + (y)
      _CCCL_COMPILER(MSVC2019): _CCCL_COMPILER(MSVC) && _MSC_VER >= 1920 && _MSC_VER < 1930
      _CCCL_COMPILER(MSVC2022): _CCCL_COMPILER(MSVC) && _MSC_VER >= 1930 && _MSC_VER < 1950
      _CCCL_COMPILER(NVRTC, op, x): _CCCL_COMPILER(NVRTC) && defined(__CUDACC_RTC__) && __CUDACC_VER_MAJOR__ op x
      _CCCL_COMPILER(NVRTC, op, x, y):
        _CCCL_COMPILER(NVRTC) && defined(__CUDACC_RTC__)
        && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ op (x) * 100 + (y)
      _CCCL_CUDA_COMPILER(NVRTC, ...): _CCCL_CUDA_COMPILER(NVRTC) && _CCCL_COMPILER(NVRTC, __VA_ARGS__)
      _CCCL_CUDA_COMPILER(CLANG, ...): _CCCL_CUDA_COMPILER(CLANG) && _CCCL_COMPILER(CLANG, __VA_ARGS__)
      _CCCL_CUDA_COMPILER(NVCC, op, x): _CCCL_CUDA_COMPILER(NVCC) && defined(__NVCC__) && __CUDACC_VER_MAJOR__ op x
      _CCCL_CUDA_COMPILER(NVCC, op, x, y):
        _CCCL_CUDA_COMPILER(NVCC) && defined(__NVCC__)
        && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ op (x) * 100 + (y)
      # With no CUDA compiler or toolkit, each of these is false.
      _CCCL_CUDACC_BELOW(...): _CCCL_CUDACC_IS(<, __VA_ARGS__)
      _CCCL_CUDACC_EQUAL(...): _CCCL_CUDACC_IS(==, __VA_ARGS__)
      _CCCL_CUDACC_AT_LEAST(...): _CCCL_CUDACC_IS(>=, __VA_ARGS__)
      _CCCL_CUDACC_IS(op, x):
        _CCCL_CUDA_COMPILATION() && (defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ op x
        || defined(CUDA_VERSION) && CUDA_VERSION / 1000 op x)
      _CCCL_CUDACC_IS(op, x, y):
        _CCCL_CUDA_COMPILATION() && (defined(__CUDACC_VER_MAJOR__)
        && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ op (x) * 100 + (y)
        || defined(CUDA_VERSION) && CUDA_VERSION op (x) * 1000 + (y) * 10)
      _CCCL_CTK_BELOW(...): _CCCL_CTK_IS(<, __VA_ARGS__)
      _CCCL_CTK_AT_LEAST(...): _CCCL_CTK_IS(>=, __VA_ARGS__)
      _CCCL_CTK_IS(op, x): _CCCL_HAS_CTK() && defined(CUDART_VERSION) && CUDART_VERSION / 1000 op x
      _CCCL_CTK_IS(op, x, y): _CCCL_HAS_CTK() && defined(CUDART_VERSION) && CUDART_VERSION op (x) * 1000 + (y) * 10
