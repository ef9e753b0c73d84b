"""The `whyrec` command. Commands import their work late, so that `--help` is instant."""

import io
import sys
from typing import Any

import click

from .. import InputError, explained_failures
from . import data, explain, opinions, recommend, serve, setup, study, train


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        # Redirected on Windows, stdout has a code page, which lacks most scripts.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            with explained_failures():
                return super().invoke(context)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            context.exit(2)


main = _Commands(
    "whyrec",
    help="Explain recommendations in words learned from reviews.",
    commands=[
        command
        for module in (serve, setup, data, train, opinions, explain, recommend, study)
        for command in vars(module).values()
        if isinstance(command, click.Command)
    ],
)
