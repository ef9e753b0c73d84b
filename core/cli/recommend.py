"""`whyrec recommend`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import assignments
from . import options
from .explain import explanation_fields, explanation_lines
from .output import OUT_FILE, json_option, progress_printer, show

if TYPE_CHECKING:
    from .. import Recommendation


@click.command()
@click.argument("name")
@click.option("--user", help="The user's id in your file.")
@click.option("--rate", multiple=True, metavar="ITEM=STARS", help="Describe a new reader.")
@click.option("--all", "everyone", is_flag=True, help="Recommend to every user. Needs --out.")
@click.option("--out", type=OUT_FILE, help="A .csv, .jsonl, .parquet or .xlsx file to write.")
@click.option("--top", type=click.IntRange(1), default=10, show_default=True)
@click.option("--among", type=Path, metavar="FILE", help="Choose only among this file's item ids.")
@options.held_out_option
@options.model_option
@options.run_option
@click.option("--workers", type=click.IntRange(1), help="Processes for --all, each of about 1 GB.")
@options.scheduler_option
@json_option
def recommend(
    name: str,
    user: str | None,
    rate: tuple[str, ...],
    everyone: bool,
    out: Path | None,
    among: Path | None,
    held_out: bool,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
    **choice: Any,
) -> None:
    """List a user's top items, each with predicted stars and its reason."""
    if sum([user is not None, bool(rate), everyone]) != 1:
        raise click.UsageError("Give one of --user, --rate or --all.")
    if everyone and not out:
        raise click.UsageError("Give --out, the file to write.")
    ratings = {item: options.Number(1, 5)(given) for item, given in assignments(rate).items()}

    from .. import (
        check_output,
        load_dataset,
        read_candidates,
        recommend as recommend_to,
        recommend_all,
        recommendation_table,
        user_ratings,
        write_table,
    )

    if out:
        check_output(out, among)
    dataset = load_dataset(name).held_out() if held_out else load_dataset(name)
    choice["among"] = read_candidates(dataset, among) if among else None
    if everyone:
        table = recommend_all(
            dataset, workers=workers, scheduler=scheduler, progress=progress_printer(), **choice
        )
        note = table.attrs["note"]
    else:
        found = recommend_to(dataset, user or "", ratings=ratings, **choice)
        table, note = recommendation_table(dataset, found), found.note
        if user is not None and not user_ratings(dataset, user):
            click.echo("This user has no reviews to learn from: listing popular items.", err=True)
    if out:
        write_table(table, out)
        result = {"rows": len(table), "out": str(out), "note": note}
        show(result, as_json, f"Wrote {len(table):,} rows to {out}. {note}".strip())
        return
    lists = ("quotes", "claims", "notes", "sentences")
    rows = [
        row
        | {key: value for key, value in explanation_fields(one.explanation).items() if key in lists}
        for row, one in zip(table.to_dict("records"), found, strict=True)
    ]
    text = "\n\n".join([*map(_describe, found), note]).strip()
    show({"recommendations": rows, "note": note}, as_json, text)


def _describe(one: "Recommendation") -> str:
    reason = one.explanation
    lines = [
        f"{one.rank}. {one.title} ({reason.predicted_rating:.1f} stars predicted)",
        one.because and f"Related to: {one.because} (rated {one.because_rating:.2g})",
        "" if reason.only_quotes else "Generated:",
        *explanation_lines(reason),
    ]
    return "\n   ".join(filter(None, lines))
