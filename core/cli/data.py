"""Commands that bring reviews in and out."""

from pathlib import Path
from typing import Any

import click

from .. import assignments
from .output import OUT_FILE, json_option, progress_printer, require_consent, show

_COUNT = click.IntRange(min=1)


@click.command()
@click.argument("files", nargs=-1)
@click.option("--name", required=True, help="What to call the data set.")
@click.option("--add", is_flag=True, help="Add these reviews, or only --items, to the data set.")
@click.option(
    "--filter",
    "preset",
    type=click.Choice(["keep", "paper"]),
    help="keep (the default): every usable review. paper: the paper's thresholds.",
)
@click.option("--items", metavar="FILE", help="A file of product ids and titles.")
@click.option(
    "--items-column",
    "item_columns",
    multiple=True,
    metavar="ROLE=HEADER",
    help="Name that file's column for item or title.",
)
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="ROLE=HEADER",
    help="Name the column for user, item, title, rating, text, date, status, helpful_votes, "
    "unhelpful_votes, total_votes, helpful_ratio, review_id or split. Repeat text or status for "
    "several. ROLE= leaves the role out.",
)
@click.option("--product", metavar="NAME", help="The one product that all reviews are about.")
@click.option("--scale", metavar="LOW-HIGH", help="The ratings' scale, such as 1-10.")
@click.option(
    "--date-order",
    type=click.Choice(["day-first", "month-first"]),
    help="How to read a date such as 01/02/2024.",
)
@click.option("--encoding", help="The text's encoding, such as utf-8 or cp1252.")
@click.option("--max-words", type=_COUNT, help="Drop longer reviews (paper: 70).")
@click.option("--min-votes", type=click.IntRange(min=0), help="Votes needed (paper: 1).")
@click.option("--votes", type=click.Choice(["helpful", "total"]), help="Which votes count.")
@click.option("--min-user-reviews", type=_COUNT, help="Reviews a user needs (paper: 5).")
@click.option("--min-item-reviews", type=_COUNT, help="Reviews an item needs (paper: 5).")
@click.option("--repeat/--one-pass", default=None, help="Repeat those two until both hold.")
@click.option("--max-reviews", type=_COUNT, help="Then sample whole users, up to this many rows.")
@click.option(
    "--split-by",
    type=click.Choice(["random", "time"]),
    help="random (the default), or time: the newest reviews are held out.",
)
@click.option("--seed", default=0, help="Decides the split and the sample.")
@json_option
def prepare(
    files: tuple[str, ...],
    name: str,
    preset: str | None,
    columns: tuple[str, ...],
    item_columns: tuple[str, ...],
    as_json: bool,
    **options: Any,
) -> None:
    """Read review files, a folder or a zip archive into a named data set."""
    from dataclasses import fields, replace

    from .. import (
        FILTERS,
        Filter,
        dataset_summary,
        drop_warning,
        filter_to_add,
        store_reviews,
        summary_lines,
    )

    thresholds = {field.name: options.pop(field.name) for field in fields(Filter)}
    given = {setting: value for setting, value in thresholds.items() if value is not None}
    as_before = options["add"] and not preset
    start = filter_to_add(dataset_summary(name)) if as_before else FILTERS[preset or "keep"]
    headers: dict[str, list[str]] = {}
    for role, header in (assignments([pair]).popitem() for pair in columns):
        headers.setdefault(role, []).append(header)
    summary = store_reviews(
        files or None,
        name,
        filter=replace(start, **given),
        columns=headers,
        item_columns=assignments(item_columns),
        progress=progress_printer(),
        **options,
    )
    if as_json and (warning := drop_warning(summary["read"], summary["dropped"])):
        click.echo(warning, err=True)
    show(summary, as_json, "\n".join(summary_lines(summary)))


@click.command()
@click.argument("name")
@click.option(
    "--out", type=OUT_FILE, required=True, help="The file: .csv, .jsonl, .parquet or .xlsx."
)
@json_option
def export(name: str, out: Path, as_json: bool) -> None:
    """Write a data set's clean, split reviews."""
    from .. import check_output, load_dataset, write_table

    check_output(out)
    reviews = load_dataset(name).reviews
    write_table(reviews, out)
    result = {"path": str(out), "reviews": len(reviews)}
    show(result, as_json, f"Wrote {len(reviews):,} reviews to {out}")


@click.command()
@click.option("--delete", metavar="NAME", help="Delete a data set, its models and its results.")
@click.option("--yes", is_flag=True, help="Do not ask before deleting.")
@json_option
def datasets(delete: str | None, yes: bool, as_json: bool) -> None:
    """List the data sets, or delete one."""
    from .. import (
        dataset_names,
        dataset_summary,
        delete_dataset,
        deletion_warning,
        headline,
        keys_to_delete,
        refuse_if_busy,
    )

    if delete is not None:
        require_consent(deletion_warning(delete), "--yes", yes)
        for key in keys_to_delete(delete):
            refuse_if_busy(key)
        delete_dataset(delete)
    summaries = [dataset_summary(name) for name in dataset_names()]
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
    from .. import fetch as fetch_category, suggested_name

    fetched = fetch_category(category, int(year), five_core, progress_printer())
    if fetched.problem:
        click.echo(fetched.problem, err=True)
    items = f' --items "{fetched.titles}"' if fetched.titles else ""
    next_step = f'whyrec prepare "{fetched.reviews}"{items} --name {suggested_name(category)}'
    result = {"path": str(fetched.reviews), "items": fetched.titles and str(fetched.titles)}
    show(result, as_json, f"{fetched.reviews}\nNext: {next_step}")
