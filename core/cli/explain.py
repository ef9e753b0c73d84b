"""`whyrec explain`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .output import OUT_FILE, json_option, show
from .train import model_option

if TYPE_CHECKING:
    from ..data.dataset import Dataset
    from ..explaining.explain import Explanation


@click.command()
@click.argument("name")
@click.option("--user", help="The user's id in your file.")
@click.option("--item", help="The item's id in your file.")
@click.option("--split", type=click.Choice(["train", "validate", "test"]), help="Explain a split.")
@click.option("--pairs", type=Path, help="Explain a file with user and item columns.")
@click.option("--out", type=OUT_FILE, help="The CSV file to write, with --split or --pairs.")
@model_option
@click.option("--run", help="Use this run, not the model's best.")
@click.option("--rating", type=click.FloatRange(1, 5), help="By default, the predicted stars.")
@click.option("--helpful", type=click.FloatRange(0, 1), help="By default, the usual ratio.")
@click.option("--true-ratings", is_flag=True, help="Write from each row's own stars and ratio.")
@click.option("--decoding", type=click.Choice(["best", "greedy"]), default="best")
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
    as_json: bool,
    **choice: Any,
) -> None:
    """Write an explanation for one user and item, or for many."""
    modes = [user is not None or item is not None, split is not None, pairs is not None]
    if sum(modes) != 1 or (user is None) != (item is None):
        raise click.UsageError("Give --user with --item, or --split, or --pairs.")
    if not (modes[0] or out):
        raise click.UsageError("Give --out, the CSV file to write.")

    import pandas as pd

    from ..data.library import load_dataset
    from ..explaining.explain import explain_pairs, explanation_table
    from ..explaining.pairs import read_pairs, with_true_ratings
    from ..storage.spreadsheets import write_csv

    dataset = load_dataset(name)
    if split:
        rows = getattr(dataset, split)
    else:
        rows = read_pairs(pairs) if pairs else pd.DataFrame({"user": [user], "item": [item]})
    asked = with_true_ratings(dataset, rows) if true_ratings else rows[["user", "item"]]
    given = {"rating": rating, "helpful_ratio": helpful}
    asked = asked.assign(**{column: value for column, value in given.items() if value is not None})
    explanations = explain_pairs(dataset, asked, **choice)
    if out:
        write_csv(explanation_table(rows, explanations), out)
        show({"rows": len(rows), "out": str(out)}, as_json, f"Wrote {len(rows):,} rows to {out}.")
    else:
        _show_one(dataset, explanations[0], as_json)


def _show_one(dataset: "Dataset", explanation: "Explanation", as_json: bool) -> None:
    from ..evidence.check import check

    result = asdict(explanation)
    result |= result.pop("attributes")
    if as_json:
        result["checks"] = [asdict(one) for one in check(dataset, result["item"], result["text"])]
    origin = "Quoted from real reviews" if explanation.quotes else "Generated"
    lines = [
        f"{origin}, for {explanation.rating:.1f} stars:",
        *([f'"{q.text}" (review {q.review_id})' for q in explanation.quotes] or [explanation.text]),
        *explanation.claims,
        *explanation.notes,
    ]
    show(result, as_json, "\n".join(filter(None, lines)))
