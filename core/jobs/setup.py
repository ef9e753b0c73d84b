"""The pretrained models that whyrec downloads when it is asked to."""

from collections.abc import Sequence

from ..generators.registry import all_generators
from ..metrics.bertscore import BERTSCORE_MODEL
from ..opinions.check import CHECK_MODELS, JUDGE
from ..opinions.models import READER_MODELS
from ..training.downloads import Pinned


def setup_models(
    writer: bool = False, judge: bool = False, bertscore: bool = False
) -> list[Pinned]:
    """With `writer`, also those of the generators that need no training."""
    ready = [info for info in all_generators().values() if not info.needs_training]
    writers = [model for info in ready for model in info.downloads]
    extras = writers * writer + [JUDGE] * judge + [BERTSCORE_MODEL] * bertscore
    return [*READER_MODELS, *CHECK_MODELS, *extras]


def download_offer(models: Sequence[Pinned]) -> str:
    names, megabytes = ", ".join(model.name for model in models), sum(m.size() for m in models)
    return (
        f"This needs {names}: a download of {megabytes:,} MB from huggingface.co, once. "
        "It then works offline, and no review leaves this computer."
    )
