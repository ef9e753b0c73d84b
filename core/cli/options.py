"""Options that several commands take."""

import math
from typing import Any

import click

from .. import BUILT_IN, DEFAULT_MODEL, SIZES


class Number(click.FloatRange):
    """click's own range lets nan through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail("nan is not a number.", param, ctx)
        return number


size_option = click.option("--size", type=click.Choice(SIZES), default="quick", show_default=True)
model_option = click.option(
    "--model",
    default=DEFAULT_MODEL,
    show_default=True,
    help=f"One of {', '.join(info.name for info in BUILT_IN)}, or a plug-in's name.",
)
run_option = click.option("--run", help="Use this run, not the model's best.")
held_out_option = click.option(
    "--held-out", is_flag=True, help="Draw on `train` alone, as a measurement does."
)
workers_option = click.option(
    "--workers", type=click.IntRange(1), help="Steps at once. By default, one a core."
)
scheduler_option = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the steps on this Dask cluster."
)
