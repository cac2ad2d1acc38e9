"""JavaScript and TypeScript."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"),
    manifests=("package.json",),
    skip_needles=(
        "skip", "fixme", "xit(", "xit (", "xit.", "xtest", "xdescribe", "xcontext", "xspecify", ".fail", "runIf",
    ),
    masking_skips=("failing", "fails", "fail"),
)  # fmt: skip
