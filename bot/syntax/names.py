from dataclasses import dataclass


@dataclass(frozen=True)
class Names:
    masking_skips: tuple[str, ...] = ()
