"""Whether a text, written without the true stars, foresees what its reader will think."""

from collections import Counter

import pandas as pd

from ..data.dataset import Dataset
from ..opinions.merging import topic_keys
from ..opinions.models import why_unread
from ..opinions.reading import OPINIONS
from ..opinions.stored import stored_opinions
from ..storage.store import Step
from .estimates import share
from .measure import Depth, Measure, Sample, Statistic

Judgement = tuple[str, int]
_COLUMNS = ["foreseen", "shared_opinions", "really_praised", "covered_topics", "own_topics"]


def foresight_counts(written: list[Judgement], real: list[Judgement]) -> list[int]:
    """A topic that the reader praises and faults equally has no side to foresee."""
    balance: Counter[str] = Counter()
    for topic, side in real:
        balance[topic] += side
    shared = [(side, balance[topic]) for topic, side in written if balance[topic]]
    return [
        sum(side * truth > 0 for side, truth in shared),
        len(shared),
        sum(truth > 0 for _, truth in shared),
        len(balance.keys() & {topic for topic, _ in written}),
        len(balance),
    ]


def _judgements(dataset: Dataset, texts: list[str]) -> list[list[Judgement]]:
    found = stored_opinions(dataset, texts)
    topics = iter(topic_keys(dataset, [one.aspect for text in found for one in text]))
    return [[(topic, one.side) for one in text if (topic := next(topics))] for text in found]


def _compute(sample: Sample) -> pd.DataFrame:
    sides = (_judgements(sample.dataset, one) for one in (sample.retold or [], sample.references))
    table = pd.DataFrame(map(foresight_counts, *sides), columns=_COLUMNS)
    return table.assign(blind_text=sample.retold)


FORESEEN = Statistic(
    Step("foresight", 1, reads=(OPINIONS,)),
    _compute,
    0.015,
    Depth.OPINIONS,
    lambda dataset, origin: not (why_unread(dataset) or origin.is_human),
    retold="predicted",
)
_GROUP = "Foreseeing the reader's opinions"
_SHOWN = ("foreseen", "Opinions foreseen")
MEASURES = (
    Measure(
        "foresight",
        "Foresight",
        _GROUP,
        "Where the text and the reader's own, hidden review judge the same topic, how often they "
        "agree. The text is written from predicted stars.",
        "opinions on the side of the held-out review, of those on topics that it judges",
        FORESEEN,
        lambda texts, human: share(texts, texts["foreseen"], texts["shared_opinions"]),
        format="z.0%",
        shown=_SHOWN,
        text="blind_text",
    ),
    Measure(
        "foresight_gain",
        "Foresight over always praising",
        _GROUP,
        "Most opinions are praise. This is how much better the text foresees the reader's than "
        "one that praises each of the same topics.",
        "foresight, minus the share of the same opinions where the held-out review praises",
        FORESEEN,
        lambda texts, human: share(
            texts, texts["foreseen"] - texts["really_praised"], texts["shared_opinions"], -1
        ),
        format="+z.0%",
        shown=_SHOWN,
        text="blind_text",
    ),
    Measure(
        "foresight_coverage",
        "Reader's topics covered",
        _GROUP,
        "The share of the topics in the reader's own review that the text judges too.",
        "topics of the held-out review on which the text has an opinion",
        FORESEEN,
        lambda texts, human: share(texts, texts["covered_topics"], texts["own_topics"]),
        format="z.0%",
        shown=("covered_topics", "Topics covered"),
        text="blind_text",
    ),
)
