"""`whyrec setup`."""

import click

from .output import json_option, progress_printer, show


@click.command()
@click.option("--writer", is_flag=True, help="Also the model that `verified` writes with.")
@click.option("--judge", is_flag=True, help="Also the study's second entailment model.")
@click.option("--bertscore", is_flag=True, help="Also the model of the measure BERTScore.")
@json_option
def setup(writer: bool, judge: bool, bertscore: bool, as_json: bool) -> None:
    """Download the models that read and check reviews, from huggingface.co. Asks nothing."""
    from .. import setup_models

    models = [
        {
            "name": model.name,
            "revision": model.revision,
            "megabytes": model.megabytes,
            "path": str(model.download(progress_printer(2))),
        }
        for model in setup_models(writer, judge, bertscore)
    ]
    show({"models": models}, as_json, "\n".join(f"{model['name']} is ready." for model in models))
