"""BERTScore (Zhang et al. 2020), equal to bert-score's F-measure without idf or rescaling."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..progress import Progress, Update, silent
from ..storage.store import Step
from ..training.downloads import Pinned
from .estimates import mean
from .measure import Depth, Measure, Sample, Statistic

BERTSCORE_MODEL = Pinned(
    "FacebookAI/roberta-base",
    "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    megabytes=501,
    files=("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json"),
)
# bert-score's choice for this model.
LAYERS = 10


def model_folder() -> Path:
    if not (folder := BERTSCORE_MODEL.folder):
        raise InputError(
            f"BERTScore needs {BERTSCORE_MODEL.name} ({BERTSCORE_MODEL.megabytes} MB). "
            "Download it with: whyrec setup --bertscore"
        )
    return folder


def bertscore(
    texts: Sequence[str],
    references: Sequence[str],
    folder: Path,
    layers: int = LAYERS,
    progress: Progress = silent,
) -> list[float]:
    import torch
    from transformers import AutoModel, AutoTokenizer, logging

    # It would list the layers that are left out on purpose.
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModel.from_pretrained(folder, num_hidden_layers=layers, add_pooling_layer=False)

    def vectors(text: str) -> torch.Tensor:
        tokens = tokenizer(text.strip(), truncation=True, return_tensors="pt")
        return torch.nn.functional.normalize(model(**tokens).last_hidden_state[0], dim=1)

    scores: list[float] = []
    with torch.inference_mode():
        for text, reference in zip(texts, references, strict=True):
            progress(Update("BERTScore", len(scores) / len(texts)))
            # The marks for start and end can be matched, but are not scored themselves.
            cosines = vectors(text) @ vectors(reference).T
            precision, recall = cosines[1:-1].amax(1).mean(), cosines[:, 1:-1].amax(0).mean()
            scores.append(float((2 * precision * recall / (precision + recall)).nan_to_num()))
    return scores


def _compute(sample: Sample) -> pd.DataFrame:
    scores = bertscore(sample.texts, sample.references, model_folder(), progress=sample.progress)
    return pd.DataFrame({"bertscore": scores})


MEASURES = (
    Measure(
        "bertscore",
        "BERTScore",
        "Overlap, as other papers report it",
        "How close the text is in meaning to the reader's own review, to a language model. "
        "Even unrelated reviews score about 0.8.",
        f"mean F-measure; roberta-base, layer {LAYERS}; no idf; not rescaled",
        Statistic(
            Step("bertscore", 1),
            _compute,
            0.5,
            Depth.OPINIONS,
            lambda dataset, origin: dataset.english and not origin.is_human,
            on_request=True,
        ),
        lambda texts, human: mean(texts, texts["bertscore"]),
        format=".3f",
        shown=("bertscore", "BERTScore"),
    ),
)
