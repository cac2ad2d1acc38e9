"""The `stopgap` command."""

import atexit
import gc
import io
import sys
from typing import TYPE_CHECKING

from bot.cli.output import warn
from bot.cli.shortcut import plain_scan
from bot.errors import StopgapError

if TYPE_CHECKING:
    import typer


def main(args: list[str] | None = None) -> None:
    if args is None and sys.argv[1:2] == ["scan"]:
        atexit.register(gc.freeze)  # or Python would look through all that it made for garbage, only to exit
    try:
        _run(args)
    except BrokenPipeError:  # as in `stopgap scan 2>&1 | head`
        sys.stdout = sys.stderr = io.StringIO()  # or the flush at exit would complain
        sys.exit(1)


def _run(args: list[str] | None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a path may hold what the terminal's encoding lacks
    try:
        if run := plain_scan(sys.argv[1:] if args is None else args):
            run()
            sys.exit(0)
        typer_app()(args, prog_name="stopgap")
    except StopgapError as error:
        warn(str(error), "error")
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        raise
    except OSError as error:  # a full disk, a folder that cannot be entered
        warn(f"{error.filename or 'The system'}: {error.strerror or error}. Mend that and run it again.", "error")
        sys.exit(StopgapError.exit_code)


def typer_app() -> "typer.Typer":
    import typer

    from bot.cli import check, doctor, evidence, explain, init, probe, remove, root, scan, serve, setup, sweep

    app = typer.Typer(
        callback=root.root,
        no_args_is_help=True,
        context_settings={"color": False},  # nothing is in colour, so NO_COLOR always holds
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in (
        scan.scan,
        sweep.sweep,
        explain.explain,
        init.init,
        check.check,
        probe.probe,
        remove.remove,
        setup.setup,
        doctor.doctor,
        serve.serve,
        serve.worker,
    ):
        # Unless it is given, the list of commands cuts a summary off at the end of its line.
        app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)
    app.add_typer(evidence.app, name="evidence")
    return app
