"""What a generator that draws on an item's reviews says when they are few or far from the stars."""

from ..data.dataset import Dataset, per_dataset
from ..data.lookup import values_by
from .interface import Attributes


def evidence_notes(dataset: Dataset, request: Attributes, has_text: bool) -> list[str]:
    """For an item that has reviews."""
    reviews, stars = _ratings(dataset, request.item)
    notes = []
    if request.max_words is None and all(abs(given - request.rating) > 1 for given in stars):
        nearest = ", so these are the nearest opinions" if has_text else ""
        notes.append(
            f"No reviewer gave this product about {request.rating:.0f} out of 5 stars{nearest}."
        )
    if has_text and reviews < 3:
        notes.append(f"Little evidence: only {('one review', 'two reviews')[reviews - 1]}.")
    return notes


@per_dataset(64)
def _ratings(dataset: Dataset, item: str) -> tuple[int, frozenset[float]]:
    ratings = values_by(dataset, "item", item, "rating")
    return len(ratings), frozenset(ratings)
