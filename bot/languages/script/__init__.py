"""Shell, YAML, make, Dockerfiles, and any file that no other language claims: any build file can switch a macro on."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    file_names=("cmakepresets.json", "cmakeuserpresets.json", "meson_options.txt", "compile_flags.txt"),
    takes_any_file=True,
    list_needles=(
        "pytest",
        "deselect",
        "ctest",
        "gtest_filter",
        "GTEST_FILTER",
        "-skip",
        "-Dtest",
        " -//",
        "Name!",
        "-ginkgo.skip",
    ),
)
