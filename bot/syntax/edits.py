"""A change to a file's text."""

from typing import NamedTuple


class Edit(NamedTuple):
    """Offsets index `Source.text`, in which every line ends with a line feed."""

    start: int
    end: int
    text: str = ""
