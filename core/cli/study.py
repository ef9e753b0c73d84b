"""`whyrec study`, `whyrec score` and `whyrec report`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import InputError, StudySettings, assignments, budget_seconds, default_models
from .options import scheduler_option, size_option, workers_option
from .output import OUT_FILE, json_option, progress_printer, show

if TYPE_CHECKING:
    from .. import Study

_COUNT = click.IntRange(1)
_PAGES = (".html", ".htm")
checked_option = click.option(
    "--checked",
    type=click.IntRange(0),
    default=StudySettings.checked,
    show_default=True,
    help="Texts of each source whose sentences are checked. Five times as many are read.",
)
bertscore_option = click.option(
    "--bertscore", is_flag=True, help="Also measure BERTScore. Needs: whyrec setup --bertscore"
)


@click.command()
@click.argument("name")
@size_option
@click.option("--models", help="Separated by commas. By default, all that need no download.")
@click.option("--budget", help="Do what fits in this time, such as 20m or 1h.")
@click.option("--trainings", type=_COUNT, default=3, help="Of each generator. By default, 3.")
@click.option("--seed", type=click.IntRange(0), default=0, help="The first of all seeds.")
@click.option("--seeds", type=_COUNT, default=3, help="DeepCoNN fits for a source's texts.")
@click.option("--twins/--no-twins", default=True, help="Also train without the helpful ratio.")
@click.option("--set", "overrides", multiple=True, metavar="KEY=VALUE", help="For the networks.")
@checked_option
@bertscore_option
@workers_option
@scheduler_option
@json_option
def study(
    name: str,
    models: str | None,
    budget: str | None,
    twins: bool,
    overrides: tuple[str, ...],
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Score the generators on NAME, and test the paper's claims. A stopped study goes on."""
    from .. import advice, latest_study, load_dataset, perform_now, study_job

    if workers and scheduler:
        raise click.UsageError("Give --workers or --scheduler, not both.")
    dataset = load_dataset(name)
    settings = StudySettings(
        models=default_models() if models is None else models.replace(",", " ").split(),
        without_helpful=twins,
        budget_seconds=budget_seconds(budget) if budget else None,
        overrides=assignments(overrides),
        **options,
    )
    perform_now(study_job(dataset, settings, workers, scheduler), progress=progress_printer(15))
    done = latest_study(dataset)
    result = {
        "study": done.id,
        "scores": done.scores.to_dict("records"),
        "verdicts": [{"question": v.question, **asdict(v)} for v in done.verdicts.values()],
        "scorecard": [
            {"source": source, "question": cell.question, **asdict(cell)}
            for source, row in done.scorecard.items()
            for cell in row.values()
        ],
        "advice": asdict(advice(done)),
        "left_out": done.left_out,
        "limits": done.limits,
        "runs": done.runs,
        "trainings": done.trainings,
    }
    show(result, as_json, _in_words(done))


@click.command()
@click.argument("name")
@click.argument("file", type=Path)
@click.option("--true-ratings", is_flag=True, help="The system was told the true stars.")
@checked_option
@bertscore_option
@json_option
def score(name: str, file: Path, as_json: bool, **options: Any) -> None:
    """Score another system's FILE beside the baselines, and keep it for Compare and the report.

    FILE has text, either review_id or user and item, and maybe predicted_rating.
    """
    from .. import HUMAN, load_dataset, score as score_file, score_tables

    dataset = load_dataset(name)
    scored = score_file(dataset, file, progress=progress_printer(15), **options)
    is_human = scored.baselines["source"] == HUMAN.name
    result = {
        "scores": scored.scores.to_dict("records"),
        "human_scores": scored.baselines[is_human].to_dict("records"),
        "baseline_scores": scored.baselines[~is_human].to_dict("records"),
        "true_ratings": scored.true_ratings,
    }
    stars = "the true stars" if scored.true_ratings else "predicted stars"
    coverage = (
        f"On {scored.scores['rows'].max():,} of the {len(dataset.test):,} test reviews. "
        f"The baselines are told {stars}. Brackets hold 95% intervals."
    )
    tables = score_tables(scored.beside_baselines, scored.sources).items()
    printed = (f"{heading}\n{table.to_string(index=False)}" for heading, table in tables)
    show(result, as_json, "\n\n".join([coverage, *printed]))


@click.command()
@click.argument("name")
@click.option(
    "--out",
    type=OUT_FILE,
    required=True,
    help="A .html report; or the scores as .tex, or as a table (.csv, .jsonl, .parquet, .xlsx).",
)
@json_option
def report(name: str, out: Path, as_json: bool) -> None:
    """Write NAME's latest study, or else sample recommendations, and its imports as one file."""
    import pandas as pd

    from .. import (
        TABLE_WRITERS,
        check_output,
        latex_tables,
        list_imports,
        list_studies,
        load_dataset,
        report_html,
        score_import,
        write_bytes,
        write_table,
    )

    check_output(out, endings=(*_PAGES, ".tex", *TABLE_WRITERS))
    dataset, ending = load_dataset(name), out.suffix.lower()
    done = next(iter(list_studies(dataset)), None)
    if ending in (*_PAGES, ""):
        write_bytes(out, report_html(dataset, done).encode())
    else:
        scored = [done] if done else [score_import(dataset, one) for one in list_imports(dataset)]
        if not scored:
            raise InputError(
                f"{name} has no scores yet. Write a .html page, or run: whyrec study {name}"
            )
        scores = pd.concat(one.scores for one in scored)
        if ending == ".tex":
            sources = {key: source for one in scored for key, source in one.sources.items()}
            write_bytes(out, latex_tables(scores, sources).encode())
        else:
            write_table(scores, out)
    show({"out": str(out)}, as_json, f"Wrote {out}.")


def _in_words(done: "Study") -> str:
    from .. import advice

    advised = advice(done)
    blocks = [[done.label], [advised.headline, *advised.reasons, advised.self_check.detail]]
    blocks += [
        [done.sources[source].label, *(f"{c.question} {c.label.upper()}" for c in row.values())]
        for source, row in done.scorecard.items()
    ]
    blocks += [
        [f"{v.question} {v.label.upper()}", f"{v.finding}.", v.detail]
        for v in done.verdicts.values()
    ]
    blocks.append(["Limits:", *done.limits])
    return "\n\n".join("\n  ".join(dict.fromkeys(lines)) for lines in blocks)
