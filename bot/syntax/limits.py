"""What no real source file exceeds. A file past a limit is reported, and the scan counts as incomplete."""

MAX_FILE_BYTES = 100 * 2**20  # GitHub takes no larger file
MAX_LINE = 8 * 2**20  # a minified bundle is one line of a few megabytes
MAX_NESTING = 1000
MAX_SITES = 20_000
# Not a limit on files: how many characters of context a reader looks at, so that no site costs more than another.
REACH = 2000


class PastLimit(Exception):
    """Its message completes "PATH was not scanned: ..."."""


def never_closes(what: str, line: int) -> PastLimit:
    return PastLimit(f"the {what} that opens on line {line} never closes, and would hide all after it; close it")


def check_size(data: bytes) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise PastLimit(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB")


def check_lines(text: str) -> None:
    at = 0
    while at + MAX_LINE < len(text):
        at = text.rfind("\n", at, at + MAX_LINE + 1) + 1
        if not at:
            raise PastLimit(f"it has a line longer than {MAX_LINE // 2**20} MiB")


def check_sites(count: int) -> None:
    if count > MAX_SITES:
        raise PastLimit(f"it has more than {MAX_SITES:,} markers, or words that look like them")


def check_nesting(depth: int) -> None:
    if depth > MAX_NESTING:
        raise PastLimit(f"it nests more than {MAX_NESTING:,} deep")
