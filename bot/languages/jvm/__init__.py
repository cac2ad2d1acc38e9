"""Java, Kotlin, Scala and Groovy, which Jenkinsfiles are written in."""

from bot.languages.folder import LanguageFolder

LANGUAGE = LanguageFolder(
    __name__,
    extensions=("java", "kt", "kts", "scala", "groovy", "gradle"),
    file_names=("jenkinsfile*", "*.jenkinsfile"),
    skip_needles=(
        "Disabled",
        "Ignore",
        "enabled = false",
        "enabled=false",
        "enabled= false",
        "assume",
        "@Enabled",
        "condition.Enabled",
    ),
    list_needles=("exclude",),
)
