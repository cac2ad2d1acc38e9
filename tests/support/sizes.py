"""How much the random and the bulky tests try. `--quick` makes the same assertions of fewer and smaller cases."""

is_quick = False  # set before any test is imported


def size(full, *, quick):
    return quick if is_quick else full
