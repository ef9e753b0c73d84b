"""`whyrec recommend`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..settings import assignments
from .output import OUT_FILE, json_option, progress_printer, show
from .train import model_option

if TYPE_CHECKING:
    from ..explaining.recommend import Recommendation


@click.command()
@click.argument("name")
@click.option("--user", help="The user's id in your file.")
@click.option("--rate", multiple=True, metavar="ITEM=STARS", help="Describe a new reader.")
@click.option("--all", "everyone", is_flag=True, help="Recommend to every user. Needs --out.")
@click.option("--out", type=OUT_FILE, help="The CSV file to write.")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True)
@model_option
@click.option("--run", help="Use this run, not the model's best.")
@json_option
def recommend(
    name: str,
    user: str | None,
    rate: tuple[str, ...],
    everyone: bool,
    out: Path | None,
    as_json: bool,
    **choice: Any,
) -> None:
    """List a user's top items, each with predicted stars and its reason."""
    if sum([user is not None, bool(rate), everyone]) != 1:
        raise click.UsageError("Give one of --user, --rate or --all.")
    if everyone and not out:
        raise click.UsageError("Give --out, the CSV file to write.")
    stars = click.FloatRange(1, 5)
    ratings = {item: stars(given) for item, given in assignments(rate).items()}

    from ..data.library import load_dataset
    from ..explaining import recommend as work
    from ..storage.spreadsheets import write_csv

    dataset = load_dataset(name)
    if everyone:
        table = work.recommend_all(dataset, progress=progress_printer(), **choice)
    else:
        found = work.recommend(dataset, user or "", ratings=ratings, **choice)
        table = work.recommendation_table(found)
        if user is not None and not work.user_ratings(dataset, user):
            click.echo("This user has no reviews to learn from: listing popular items.", err=True)
    if out:
        write_csv(table, out)
        show({"rows": len(table), "out": str(out)}, as_json, f"Wrote {len(table):,} rows to {out}.")
        return
    rows = [
        row | {key: asdict(one.explanation)[key] for key in ("quotes", "claims", "notes")}
        for row, one in zip(table.to_dict("records"), found, strict=True)
    ]
    text = "\n\n".join(map(_describe, found)) or "This reader has reviewed every item."
    show({"recommendations": rows}, as_json, text)


def _describe(one: "Recommendation") -> str:
    reason = one.explanation
    quotes = [f'"{quote.text}" (review {quote.review_id})' for quote in reason.quotes]
    lines = [
        f"{one.rank}. {one.title} ({reason.predicted_rating:.1f} stars predicted)",
        one.because and f"Related to: {one.because}",
        *(quotes or [reason.text and f"Generated: {reason.text}"]),
        *reason.claims,
        *reason.notes,
    ]
    return "\n   ".join(filter(None, lines))
