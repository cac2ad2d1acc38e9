"""CMake, with CTest."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("cmake",),
    file_names=("cmakelists.txt",),
    manifests=("CMakeLists.txt",),
    skip_needles=("DISABLED",),
    list_needles=("TESTS_IGNORE", "ctest", "gtest_filter", "GTEST_FILTER"),
)
