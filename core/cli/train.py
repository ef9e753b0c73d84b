"""`whyrec train` and `whyrec runs`."""

import click

from .. import InputError, assignments, duration
from .options import model_option, size_option
from .output import json_option, progress_printer, require_consent, show


@click.command()
@click.argument("name")
@model_option
@size_option
@click.option("--epochs", type=int, help="Train for this many whole epochs.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--no-helpful", is_flag=True, help="Leave out the helpful ratio.")
@click.option("--device", help="cpu, cuda or mps. By default, the fastest present.")
@click.option("--set", "settings", multiple=True, metavar="KEY=VALUE", help="Override a setting.")
@click.option("--download", is_flag=True, help="Download the model's files without asking.")
@json_option
def train(
    name: str,
    model: str,
    size: str,
    epochs: int | None,
    seed: int,
    no_helpful: bool,
    device: str | None,
    settings: tuple[str, ...],
    download: bool,
    as_json: bool,
) -> None:
    """Train a generator on the data set NAME. A stopped run goes on from its checkpoint."""
    from .. import (
        RunSpec,
        download_offer,
        generator_info,
        load_dataset,
        load_generator,
        open_run,
        perform_now,
        run_summary,
        training_job,
    )

    dataset = load_dataset(name)
    if not generator_info(model).family:
        result = {"run": load_generator(dataset, model).key, "cached": True}
        show(result, as_json, f"{model} needs no training. Choose a network with --model.")
        return
    overrides = assignments(settings) | ({} if epochs is None else {"epochs": str(epochs)})
    spec = RunSpec(model, size, seed, not no_helpful, overrides)
    cached = spec.is_trained(dataset)
    if not cached and (missing := spec.missing_downloads):
        require_consent(download_offer(missing), "--download", download)
        for wanted in missing:
            wanted.download(progress_printer())
    job = training_job(dataset, spec, device)
    perform_now(job, lambda: spec.is_trained(dataset), progress_printer())
    run = open_run(dataset, spec.entry(dataset))
    outcome = "was already trained" if cached else f"took {duration(run.seconds)} on {run.device}"
    loss = f" Its loss on validate is {run.validate_loss:.3f}." if run.epochs else ""
    result = {**run_summary(run), "cached": cached, "settings": run.settings}
    show(result, as_json, f"Run {run.id} ({model}) {outcome}.{loss}")


@click.command()
@click.option("--delete", "doomed", metavar="ID", help="Delete this run.")
@click.option("--yes", is_flag=True, help="Delete without asking.")
@json_option
def runs(doomed: str | None, yes: bool, as_json: bool) -> None:
    """List the trained models, or delete one."""
    import pandas as pd

    from .. import (
        dataset_names,
        load_dataset,
        run_deletion_warning,
        run_entry,
        run_summary,
        scan_runs,
    )

    rows = []
    for name in dataset_names():
        try:
            dataset = load_dataset(name)
        except InputError as error:
            click.echo(error, err=True)
            continue
        finished, unreadable = scan_runs(dataset)
        if doomed in [*(run.id for run in finished), *unreadable]:
            require_consent(run_deletion_warning(dataset, doomed), "--yes", yes)
            run_entry(dataset, doomed).delete()
            show({"deleted": doomed}, as_json, f"Deleted run {doomed}.")
            return
        rows += [{"dataset": dataset.name, **run_summary(run)} for run in finished]
        for problem in unreadable.values():
            click.echo(problem, err=True)
    if doomed:
        raise InputError(f"There is no run {doomed!r}. `whyrec runs` lists them.")
    table = pd.DataFrame(rows).to_string(index=False) if rows else "No runs yet."
    show({"runs": rows}, as_json, table)
