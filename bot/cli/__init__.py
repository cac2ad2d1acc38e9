"""The `stopgap` command."""

import io
import sys

from bot.cli.output import warn
from bot.cli.shortcut import plain_scan
from bot.errors import StopgapError


def main(args: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a path may hold what the terminal's encoding lacks
    try:
        if run := plain_scan(sys.argv[1:] if args is None else args):
            run()
            sys.exit(0)
        _with_typer(args)
    except StopgapError as error:
        warn(str(error), "error")
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as in `stopgap scan | head`
        sys.stdout = io.StringIO()  # or the flush at exit would complain
        sys.exit(1)
    except OSError as error:  # a full disk, a folder that cannot be entered
        warn(f"{error.filename or 'The system'}: {error.strerror or error}. Mend that and run it again.", "error")
        sys.exit(StopgapError.exit_code)


def _with_typer(args: list[str] | None) -> None:
    import typer

    from bot.cli import check, doctor, evidence, explain, probe, remove, scan, serve, setup, sweep

    app = typer.Typer(
        help="Finds workarounds and skipped tests that have outlived their tickets.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in (
        scan.scan,
        sweep.sweep,
        explain.explain,
        check.check,
        probe.probe,
        remove.remove,
        setup.setup,
        doctor.doctor,
        serve.serve,
        serve.worker,
    ):
        app.command()(command)
    app.add_typer(evidence.app, name="evidence")
    app(args, prog_name="stopgap")
