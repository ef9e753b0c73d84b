"""`whyrec explain`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from .. import Decoding
from .options import Number, held_out_option, model_option, run_option
from .output import OUT_FILE, json_option, show

if TYPE_CHECKING:
    from .. import Explanation


@click.command()
@click.argument("name")
@click.option("--user", help="The user's id in your file.")
@click.option("--item", help="The item's id in your file.")
@click.option("--split", type=click.Choice(["train", "validate", "test"]), help="Explain a split.")
@click.option("--pairs", type=Path, help="Explain a file with user and item columns.")
@click.option("--out", type=OUT_FILE, help="A .csv, .jsonl, .parquet or .xlsx file to write.")
@model_option
@run_option
@click.option("--rating", type=Number(1, 5), help="By default, the predicted stars.")
@click.option("--helpful", type=Number(0, 1), help="By default, the usual ratio.")
@click.option("--true-ratings", is_flag=True, help="Write from each row's own stars and ratio.")
@held_out_option
@click.option("--decoding", type=click.Choice(get_args(Decoding)), default="best")
@click.option("--temperature", type=Number(0.1, 2), default=1.0, help="For decoding sample.")
@click.option("--draft", type=click.IntRange(0), default=0, help="Another number, another text.")
@json_option
def explain(
    name: str,
    user: str | None,
    item: str | None,
    split: str | None,
    pairs: Path | None,
    out: Path | None,
    rating: float | None,
    helpful: float | None,
    true_ratings: bool,
    held_out: bool,
    as_json: bool,
    **choice: Any,
) -> None:
    """Write an explanation for one user and item, or for many.

    --split and --true-ratings are for measuring, so they imply --held-out.
    """
    modes = [user is not None or item is not None, split is not None, pairs is not None]
    if sum(modes) != 1 or (user is None) != (item is None):
        raise click.UsageError("Give --user with --item, or --split, or --pairs.")
    if not (modes[0] or out):
        raise click.UsageError("Give --out, the file to write.")

    import pandas as pd

    from .. import (
        asked_attributes,
        check_output,
        explain_pairs,
        explain_table,
        load_dataset,
        read_pairs,
        write_table,
    )

    if out:
        check_output(out, pairs)
    dataset = load_dataset(name)
    if held_out or split or true_ratings:
        dataset = dataset.held_out()
    if split:
        rows = getattr(dataset, split)[["review_id", "user", "item"]]
    else:
        rows = read_pairs(pairs) if pairs else pd.DataFrame({"user": [user], "item": [item]})
    asked = asked_attributes(dataset, rows, rating, helpful, true_ratings)
    explanations = explain_pairs(dataset, asked, **choice)
    if out:
        write_table(explain_table(dataset, rows, explanations, only_texts=bool(split)), out)
        show({"rows": len(rows), "out": str(out)}, as_json, f"Wrote {len(rows):,} rows to {out}.")
        return
    (one,) = explanations
    origin = "Quoted from real reviews" if one.only_quotes else "Generated"
    lines = [f"{origin}, for {one.rating:.1f} stars:", *explanation_lines(one)]
    show(explanation_fields(one), as_json, "\n".join(lines))


def explanation_lines(explanation: "Explanation") -> list[str]:
    lines = []
    for one in explanation.sentences:
        if one.is_quote and one.backing:
            date = one.backing.date and f", {one.backing.date[:10]}"
            lines.append(f'"{one.sentence}" (review {one.backing.review_id}{date})')
        else:
            lines.append(one.sentence + " (not backed)" * (one.is_checked and not one.backing))
    is_new = explanation.caveat and explanation.caveat not in explanation.claims
    caveat = f"Main drawback: {explanation.caveat}" if is_new else ""
    beside = (explanation.for_you, *explanation.claims, caveat, *explanation.notes)
    return [*lines, *filter(None, beside)]


def explanation_fields(explanation: "Explanation") -> dict[str, Any]:
    fields = asdict(explanation)
    return {
        **fields.pop("attributes"),
        **fields,
        **{name: getattr(explanation, name) for name in ("claims", "caveat", "for_you")},
        "checks": [asdict(one) for one in explanation.sentences],
        "sentences": [
            {
                "text": one.sentence,
                "is_quote": one.is_quote,
                "review_ids": list(dict.fromkeys(quote.review_id for quote in one.evidence))
                if one.backing
                else [],
            }
            for one in explanation.sentences
        ],
    }
