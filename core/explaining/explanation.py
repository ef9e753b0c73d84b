"""A text with everything that a page shows beside it."""

from dataclasses import InitVar, dataclass
from functools import cached_property

from ..data.dataset import Dataset
from ..data.lookup import Quote
from ..generators.interface import Attributes, Written
from ..opinions.check import Checked, check
from ..opinions.counts import TopicCount
from ..opinions.interests import Interest
from . import facts


@dataclass(frozen=True)
class Explanation:
    """A text, what it was written from, and what a reader should know about it.

    Checks and counts need the product's reviews read, so each is worked out when first asked for.
    """

    text: str
    attributes: Attributes
    predicted_rating: float
    quotes: tuple[Quote, ...]
    notes: tuple[str, ...]
    # The generator's name, and how screens show it.
    model: str
    label: str
    colour: str
    only_quotes: bool
    dataset: InitVar[Dataset]
    written: InitVar[Written]
    # Whether the reviews' opinions can be read. If not, only stars are counted.
    is_read: InitVar[bool]

    def __post_init__(self, dataset: Dataset, written: Written, is_read: bool) -> None:
        self._dataset: Dataset
        self._written: Written
        self._is_read: bool
        vars(self).update(_dataset=dataset, _written=written, _is_read=is_read)

    @property
    def rating(self) -> float:
        return self.attributes.rating

    @cached_property
    def sentences(self) -> tuple[Checked, ...]:
        """Each sentence, with the reviews that back it."""
        request = self.attributes
        return self._written.sentences or tuple(
            check(self._dataset, request.item, self.text, request.user)
        )

    @cached_property
    def counts(self) -> tuple[TopicCount, ...]:
        """How reviewers judge the topics of the text, or else those that most of them judge."""
        if not self._is_read:
            return ()
        is_reason = self.attributes.max_words is not None
        return facts.leading_counts(self._dataset, self.attributes.item, self.text, is_reason)

    @property
    def claims(self) -> tuple[str, ...]:
        """The counts in words, and last the count of stars."""
        stars = facts.rating_claim(self._dataset, self.attributes.item)
        return (*self._written.claims, *map(str, self.counts), *filter(None, [stars]))

    @property
    def drawback(self) -> TopicCount | None:
        """The main complaint, if several reviewers share one."""
        return facts.drawback(self._dataset, self.attributes.item) if self._is_read else None

    @property
    def caveat(self) -> str:
        return str(self.drawback or "")

    @cached_property
    def interests(self) -> tuple[Interest, ...]:
        """What this reader often writes about and this product's reviewers judge."""
        if not self._is_read:
            return ()
        return facts.shared_interests(self._dataset, self.attributes.user, self.attributes.item)

    @property
    def for_you(self) -> str:
        topics = " and ".join(f"the {interest.topic}" for interest in self.interests)
        return topics and f"You often write about {topics}."
