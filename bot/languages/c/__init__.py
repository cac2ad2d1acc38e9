"""C, C++ and their GPU dialects."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=(
        "c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp", "tcc", "cl", "clh", "cu",
        "cuh", "hip", "m", "mm", "glsl", "hlsl", "metal", "comp", "frag", "vert", "def", "cppm", "ixx", "ino",
        "mlir", "lds",
    ),
    file_names=("*.h.cmake", "*.hpp.cmake"),
    skip_needles=("DISABLED_",),
)  # fmt: skip
