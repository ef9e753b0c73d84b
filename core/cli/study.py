"""`whyrec study`, `whyrec score` and `whyrec report`."""

from pathlib import Path

import click

from ..study.sources import NETWORKS
from .output import OUT_FILE, json_option, progress_printer, show
from .train import size_option


@click.command()
@click.argument("name")
@size_option
@click.option("--models", default=",".join([*NETWORKS, "grounded"]), help="Separated by commas.")
@click.option("--budget", help="Do what fits in this time, such as 20m or 1h.")
@click.option("--seeds", type=click.IntRange(1), default=3, help="DeepCoNN trainings a source.")
@click.option("--twins/--no-twins", default=True, help="Also train without the helpful ratio.")
@click.option("--workers", type=click.IntRange(1), help="Steps at once. By default, one a core.")
@click.option("--scheduler", metavar="ADDRESS", help="Run the steps on this Dask cluster.")
@json_option
def study(
    name: str,
    size: str,
    models: str,
    budget: str | None,
    seeds: int,
    twins: bool,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Test the paper's claims on the data set NAME. A stopped study goes on where it was."""
    from dataclasses import asdict

    from ..data.library import load_dataset
    from ..jobs.kinds import perform_now, study_job
    from ..study.plan import StudySettings, budget_seconds
    from ..study.results import latest_study

    if workers and scheduler:
        raise click.UsageError("Give --workers or --scheduler, not both.")
    dataset = load_dataset(name)
    names = models.replace(",", " ").split()
    settings = StudySettings(size, names, seeds, twins, budget_seconds(budget) if budget else None)
    perform_now(study_job(dataset, settings, workers, scheduler), progress=progress_printer(15))
    done = latest_study(dataset)
    verdicts = done.verdicts.values()
    result = {
        "scores": done.scores.to_dict("records"),
        "verdicts": [{"question": v.question, **asdict(v)} for v in verdicts],
        "limits": done.limits,
        "runs": done.runs,
    }
    lines = [f"{v.question} {v.answer.upper()}\n  {v.detail}" for v in verdicts]
    show(result, as_json, "\n\n".join([*lines, "\n".join(["Limits:", *done.limits])]))


@click.command()
@click.argument("name")
@click.argument("file", type=Path)
@click.option("--true-ratings", is_flag=True, help="The system was told the true stars.")
@json_option
def score(name: str, file: Path, true_ratings: bool, as_json: bool) -> None:
    """Score another system's FILE of review_id and text, and keep it for the Compare page."""
    from ..data.library import load_dataset
    from ..data.reading.tables import read_table
    from ..reporting.tables import score_table
    from ..study.comparison import import_output, score_import

    dataset = load_dataset(name)
    scores = score_import(
        dataset, import_output(dataset, read_table(file), file.name, true_ratings)
    )
    is_human = scores["source"] == "human"
    result = {
        "scores": scores[~is_human].to_dict("records"),
        "human_scores": scores[is_human].to_dict("records"),
        "true_ratings": true_ratings,
    }
    coverage = f"On {scores['rows'].max():,} of the {len(dataset.test):,} test reviews:"
    show(result, as_json, f"{coverage}\n{score_table(scores).set_index('Source').T.to_string()}")


@click.command()
@click.argument("name")
@click.option(
    "--out", type=OUT_FILE, required=True, help="A .html report, or a .csv or .tex table."
)
@json_option
def report(name: str, out: Path, as_json: bool) -> None:
    """Write the latest study of NAME as one file."""
    from ..data.library import load_dataset
    from ..reporting.report import report_html
    from ..reporting.tables import study_latex
    from ..storage.files import write_bytes
    from ..storage.spreadsheets import write_csv
    from ..study.results import latest_study

    dataset = load_dataset(name)
    done = latest_study(dataset)
    if out.suffix == ".csv":
        write_csv(done.scores, out)
    else:
        text = study_latex(done) if out.suffix == ".tex" else report_html(dataset, done)
        write_bytes(out, text.encode())
    show({"out": str(out)}, as_json, f"Wrote {out}.")
