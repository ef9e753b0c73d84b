"""What commands share: results go to stdout, progress to stderr."""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import click

from .. import InputError, Progress, Update, duration

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
OUT_FILE = click.Path(dir_okay=False, path_type=Path)


def show(result: Any, as_json: bool, text: str) -> None:
    """Print `result` as JSON if asked, and otherwise `text`."""
    click.echo(json.dumps(_without_nan(result), indent=1) if as_json else text)


def progress_printer(every_seconds: float = 5) -> Progress:
    printed_at = -math.inf

    def report(update: Update) -> None:
        nonlocal printed_at
        if time.monotonic() - printed_at >= every_seconds:
            printed_at = time.monotonic()
            left = f", about {duration(update.seconds_left)} left" if update.seconds_left else ""
            click.echo(f"{update.fraction:4.0%} {update.message}{left}", err=True)

    return report


def require_consent(question: str, flag: str, given: bool) -> None:
    """Ask at a terminal. Elsewhere, only the flag agrees."""
    click.echo(question, err=True)
    if not (given or (sys.stdin.isatty() and click.confirm("Go on?", err=True))):
        raise InputError(f"Nothing was done. To agree, run the command with {flag}.")


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nan(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(inner) for inner in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
