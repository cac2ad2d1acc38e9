"""The `stopgap` command."""

import atexit
import gc
import io
import os
import sys
import warnings

from bot.errors import StopgapError


def main(args: list[str] | None = None) -> None:
    if args is None and sys.argv[1:2] == ["scan"]:
        _tune_for_a_short_run()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a path may hold what the terminal's encoding lacks
    try:
        _run(args)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as in `stopgap scan 2>&1 | head`
        sys.stdout = sys.stderr = io.StringIO()  # or the flush at exit would complain
        sys.exit(1)


def _tune_for_a_short_run() -> None:
    gc.set_threshold(100_000)  # imports and a scan make many objects, and little garbage that counting does not free
    atexit.register(gc.freeze)  # or Python would look through all that it made for garbage, only to exit
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # or it reads the metadata of every installed package
    # bs4 runs without these two, which take most of its time to load. A scan has no use for CSS or guessed encodings.
    sys.modules.update(dict.fromkeys(["soupsieve", "charset_normalizer"]))  # type: ignore[arg-type]
    warnings.filterwarnings("ignore", module="bs4.css")


def _run(args: list[str] | None) -> None:
    from bot.cli.output import warn  # only now, so that the tuning covers the imports
    from bot.cli.root import stopgap

    instruction, _, shell = os.environ.get("_STOPGAP_COMPLETE", "").partition("_")
    if instruction == "complete":  # Click's own scripts name the shell first
        from bot.cli.old_completion import answer

        sys.exit(answer(stopgap, shell))
    try:
        stopgap(args, prog_name="stopgap")
    except StopgapError as error:
        warn(str(error), "error")
        sys.exit(error.exit_code)
    except BrokenPipeError:
        raise
    except OSError as error:  # a full disk, a folder that cannot be entered
        warn(f"{error.filename or 'The system'}: {error.strerror or error}. Mend that and run it again.", "error")
        sys.exit(StopgapError.exit_code)
