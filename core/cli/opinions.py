"""`whyrec opinions`."""

from dataclasses import asdict
from pathlib import Path

import click

from .. import InputError
from .output import OUT_FILE, json_option, progress_printer, show


@click.command()
@click.argument("name")
@click.option("--item", help="Only this product, by its id in your file.")
@click.option(
    "--texts",
    type=click.Path(path_type=Path),
    help="Read this table's review_id and text in place of the data set. Needs --out.",
)
@click.option("--out", type=OUT_FILE, help="Write a row for each opinion to this file.")
@click.option("--workers", type=click.IntRange(1), help="Processes. By default, one a core.")
@click.option("--scheduler", help="The address of a Dask scheduler.")
@json_option
def opinions(
    name: str,
    item: str | None,
    texts: Path | None,
    out: Path | None,
    workers: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Find what reviewers praise and fault. What was read before is not read again."""
    if texts and item is not None:
        raise click.UsageError("Give --item or --texts, not both.")
    if texts and not out:
        raise click.UsageError("Give --out, the file to write.")

    from .. import (
        check_output,
        dataset_opinions,
        file_opinions,
        load_dataset,
        perform_now,
        read_item,
        reading_job,
        require_readable,
        topic_counts,
        write_table,
    )

    dataset, progress = load_dataset(name), progress_printer()
    if out:
        check_output(out, texts)
    if item is not None:
        if item not in dataset.titles.index:
            raise InputError(f"{name} has no item {item!r}. `whyrec export` lists the ids.")
        read_item(dataset, item, progress)
    elif not texts:
        require_readable(dataset)
        perform_now(reading_job(dataset, workers, scheduler), progress=progress)

    if out:
        table = (
            file_opinions(dataset, texts, progress) if texts else dataset_opinions(dataset, item)
        )
        write_table(table, out)
        result = {"rows": len(table), "out": str(out)}
        show(result, as_json, f"Wrote {len(table):,} opinions to {out}.")
    elif item is not None:
        counts = topic_counts(dataset, item)
        text = "\n".join(map(str, counts)) or "No review judges a particular part or quality."
        show({"topics": [asdict(count) for count in counts]}, as_json, text)
    else:
        total = len(dataset.reviews)
        show({"reviews": total}, as_json, f"All {total:,} reviews of {name} are read.")
