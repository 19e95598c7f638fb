"""The process: where its messages go, and how a failure becomes one line and an exit status."""

import logging
import sys

import typer

from roadstar.core.errors import RoadstarError
from roadstar_cli.commands import app


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)  # Looked up each time, since a progress display replaces it.


def main() -> None:
    logging.basicConfig(format="%(message)s", handlers=[_Stderr()])
    try:
        sys.exit(app(prog_name="roadstar", standalone_mode=False))
    except RoadstarError as error:
        message, status = str(error), 1
    except typer.TyperException as error:
        message, status = error.format_message(), error.exit_code
    except MemoryError:
        message, status = "Out of memory.", 1
    print(f"roadstar: {' '.join(message.split())}", file=sys.stderr)
    sys.exit(status)
