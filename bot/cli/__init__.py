"""The `stopgap` command."""

import io
import sys


def main(args: list[str] | None = None) -> None:
    import typer

    from bot.cli import explain, options, scan, serve, sweep
    from bot.errors import StopgapError

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a path may hold what the terminal's encoding lacks
    app = typer.Typer(
        help="Finds workarounds and skipped tests that have outlived their tickets.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for command in (scan.scan, sweep.sweep, explain.explain, serve.serve):
        app.command()(command)
    try:
        app(args, prog_name="stopgap")
    except StopgapError as error:
        options.warn(str(error), "error")
        sys.exit(error.exit_code)
    except OSError as error:  # a full disk, a folder that cannot be entered
        options.warn(
            f"{error.filename or 'The system'}: {error.strerror or error}. Mend that and run it again.", "error"
        )
        sys.exit(StopgapError.exit_code)
