"""Commands that bring reviews in and out."""

from pathlib import Path
from typing import Any

import click

from ..settings import assignments
from .output import OUT_FILE, json_option, progress_printer, require_consent, show

_COUNT = click.IntRange(min=1)


@click.command()
@click.argument("file")
@click.option("--name", required=True, help="What to call the data set.")
@click.option(
    "--filter",
    "preset",
    type=click.Choice(["keep", "paper"]),
    default="keep",
    help="keep (the default): every usable review. paper: the paper's thresholds.",
)
@click.option("--items", metavar="FILE", help="A file of product ids and titles.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADER",
    help="Name the column for user, item, title, rating, text, helpful_votes, total_votes, "
    "helpful_ratio, review_id or split. ROLE= leaves the role out.",
)
@click.option("--scale", metavar="LOW-HIGH", help="The ratings' scale, such as 1-10.")
@click.option("--max-words", type=_COUNT, help="Drop longer reviews (paper: 70).")
@click.option("--min-votes", type=click.IntRange(min=0), help="Votes needed (paper: 1).")
@click.option("--votes", type=click.Choice(["helpful", "total"]), help="Which votes count.")
@click.option("--min-user-reviews", type=_COUNT, help="Reviews a user needs (paper: 5).")
@click.option("--min-item-reviews", type=_COUNT, help="Reviews an item needs (paper: 5).")
@click.option("--repeat/--one-pass", default=True, help="Repeat those two until both hold.")
@click.option("--max-reviews", type=_COUNT, help="Then sample whole users, up to this many rows.")
@click.option("--seed", default=0, help="Decides the split and the sample.")
@json_option
def prepare(
    file: str,
    name: str,
    preset: str,
    items: str | None,
    columns: tuple[str, ...],
    scale: str | None,
    seed: int,
    as_json: bool,
    **thresholds: Any,
) -> None:
    """Read a review file into a named data set."""
    from dataclasses import replace

    from ..data.filters import FILTERS
    from ..data.prepare import store_reviews
    from ..data.summary import summary_lines

    given = {setting: value for setting, value in thresholds.items() if value is not None}
    summary = store_reviews(
        file,
        name,
        filter=replace(FILTERS[preset], **given),
        items=items,
        columns=assignments(columns),
        scale=scale,
        seed=seed,
        progress=progress_printer(),
    )
    show(summary, as_json, "\n".join(summary_lines(summary)))


@click.command()
@click.argument("name")
@click.option("--out", type=OUT_FILE, required=True, help="The CSV file to write.")
@json_option
def export(name: str, out: Path, as_json: bool) -> None:
    """Write a data set's clean, split reviews as CSV."""
    from ..data.library import load_dataset
    from ..storage.spreadsheets import write_csv

    reviews = load_dataset(name).reviews
    write_csv(reviews, out)
    result = {"path": str(out), "reviews": len(reviews)}
    show(result, as_json, f"Wrote {len(reviews):,} reviews to {out}")


@click.command()
@click.option("--delete", metavar="NAME", help="Delete a data set, its models and its results.")
@click.option("--yes", is_flag=True, help="Do not ask before deleting.")
@json_option
def datasets(delete: str | None, yes: bool, as_json: bool) -> None:
    """List the data sets, or delete one."""
    from ..data import library
    from ..data.summary import headline

    if delete is not None:
        require_consent(library.deletion_warning(delete), "--yes", yes)
        library.delete_dataset(delete)
    summaries = [library.dataset_summary(name) for name in library.dataset_names()]
    show({"datasets": summaries}, as_json, "\n".join(map(headline, summaries)))


@click.command()
@click.argument("category")
@click.option("--year", type=click.Choice(["2014", "2023"]), default="2014", show_default=True)
@click.option("--five-core", is_flag=True, help="Only users and items with 5 reviews (2014).")
@json_option
def fetch(category: str, year: str, five_core: bool, as_json: bool) -> None:
    """Download a category of Amazon reviews and its titles.

    Run it again to resume. WHYREC_AMAZON_URL names a mirror.
    """
    from ..data.fetch import fetch as fetch_category
    from ..data.library import suggested_name

    fetched = fetch_category(category, int(year), five_core, progress_printer())
    if fetched.problem:
        click.echo(fetched.problem, err=True)
    items = f' --items "{fetched.titles}"' if fetched.titles else ""
    next_step = f'whyrec prepare "{fetched.reviews}"{items} --name {suggested_name(category)}'
    result = {"path": str(fetched.reviews), "items": fetched.titles and str(fetched.titles)}
    show(result, as_json, f"{fetched.reviews}\nNext: {next_step}")
