"""Ratings as people write them, and the mapping of their scale onto 1 to 5 stars."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...errors import InputError
from .questions import Question

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?"
_WRITTEN = re.compile(
    rf"(?:rated |'|=\")?(?P<value>{_NUMBER})\"?\s*(?:(?P<percent>%)|[^\d/]{{0,24}}?"
    rf"(?:(?:/|\b(?:of|von|sur|de|su|van)\b)\s*(?P<top>{_NUMBER})[^\d/]{{0,12}})?)"
)
_WORDS = {
    **{word: (stars, 5) for stars, word in enumerate(["one", "two", "three", "four", "five"], 1)},
    **dict.fromkeys(["true", "yes", "up", "recommended", "like", "liked", "👍"], (1, 1)),
    **dict.fromkeys(["false", "no", "down", "notrecommended", "dislike", "disliked", "👎"], (0, 1)),
    **dict.fromkeys(["positive", "pos", "positiv", "positif", "positivo", "good"], (1, 1)),
    **dict.fromkeys(["neutral", "neu", "neutre", "neutro", "mixed"], (0.5, 1)),
    **dict.fromkeys(["negative", "neg", "negativ", "négatif", "negativo", "bad"], (0, 1)),
}
# Values outside a scale are strays up to this share (or up to two rows), and mean a wider scale
# from the second share on. In between, the user is asked.
_STRAY_SHARE, _SCALE_SHARE = 0.05, 0.3


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def parse(cls, written: str) -> "Scale":
        """Read "1-10", or "6-1" for marks of which 1 is the best."""
        found = re.fullmatch(r"\s*(-?\d+(?:\.\d+)?)\s*(?:-|to)\s*(\d+(?:\.\d+)?)\s*", written)
        if not found or float(found[1]) == float(found[2]):
            raise InputError(f"{written!r} is not a scale. Write its two ends, such as 1-10.")
        return cls(float(found[1]), float(found[2]))

    def stars(self, values: np.ndarray) -> np.ndarray:
        """Map linearly onto 1 to 5. A value outside the scale becomes NaN."""
        stars = 1 + 4 * (values - self.low) / (self.high - self.low)
        return np.where((stars >= 1) & (stars <= 5), stars.round(4), np.nan)

    def __str__(self) -> str:
        return f"{self.low:g} to {self.high:g}"


FIVE_STARS = Scale(1, 5)


def read_ratings(cells: pl.Series) -> pl.DataFrame:
    """Each cell's `rating`, and its `out_of` if it names the top of its scale. Null if unread."""
    written = cells.unique()
    read = pl.DataFrame(
        [_read(cell) for cell in written],
        schema={"rating": pl.Float64, "out_of": pl.Float32},
        orient="row",
    )
    return pl.DataFrame([cells.replace_strict(written, part).alias(part.name) for part in read])


def on_one_scale(
    ratings: np.ndarray, out_of: np.ndarray, chosen: Scale | None
) -> tuple[np.ndarray, Scale]:
    """The ratings as stars, and the scale that they were on. `out_of` is NaN where unstated."""
    stated = ~np.isnan(out_of)
    tops, counts = np.unique(out_of[stated], return_counts=True)
    top = float(tops[counts.argmax()]) if 2 * stated.sum() > len(ratings) else None
    plain = ratings[out_of == top] if top else ratings[~stated]
    scale = chosen or _find_scale(plain, top)
    # "8/10" among ratings out of 5 is a 4.
    rescaled = np.where(stated & (out_of != scale.high), ratings / out_of * scale.high, ratings)
    return scale.stars(np.where(out_of == 1, np.maximum(rescaled, scale.low), rescaled)), scale


def _read(cell: str) -> tuple[float | None, float | None]:
    text = unicodedata.normalize("NFKC", cell.replace("−", "-").replace("½", ".5"))
    text = " ".join(text.lower().split())
    if found := _WRITTEN.fullmatch(text):
        top = "100" if found["percent"] else found["top"]
        value = float(found["value"].replace(",", "."))
        return value, (float(top.replace(",", ".")) or None) if top else None
    if re.fullmatch(r"[★⭐*\ufe0f ]+(\.5)?[☆ ]*", text):
        return len(re.findall("[★⭐*]", text)) + 0.5 * (".5" in text), None
    return _WORDS.get(re.sub(r"stars?|thumbs?|[ _-]", "", text), (None, None))


def _find_scale(values: np.ndarray, top: float | None) -> Scale:
    def many(rows: np.ndarray, share: float = _STRAY_SHARE) -> bool:
        return rows.sum() > max(2, share * len(values)) or 2 * rows.sum() > len(values)

    def unclear(rows: np.ndarray, what: str, *scales: str) -> Question:
        return Question(
            f"{rows.sum():,} of {len(values):,} ratings are {what}, so their scale is unclear.",
            f"Give it, for example with --scale {' or --scale '.join(scales)}. "
            "Rows outside it are dropped.",
            f'Type it under "Rating scale", such as {" or ".join(scales)}. '
            "Rows outside it are dropped.",
        )

    if top is None:
        top = 5
        # Thumbs: nearly nothing above 1, and something below it.
        if (values < 1).any() and not many(values > 1) and (values > 1).sum() < (values < 1).sum():
            top = 1
        for short in (6, 7):  # A survey's scale, or ten points of which the best are unused.
            above, beyond = (values > 5) & (values <= short), values > short
            if many(above) and beyond.sum() <= _STRAY_SHARE * above.sum():
                raise unclear(above, f"above 5 but at most {short}", f"1-{short}", "1-10")
        for below, wider in ((5, 10), (10, 20), (20, 100)):
            between = (values > below) & (values <= wider)
            if many(between, _SCALE_SHARE):
                top = wider
            elif many(between) and not many(values > wider, _SCALE_SHARE):
                raise unclear(between, f"above {below}", f"1-{below}", f"1-{wider}")
    if top == 1:
        return Scale(-1 if (values == -1).sum() > (values == 0).sum() or many(values < 0) else 0, 1)
    if top > 10 or (top != 5 and many(values == 0, 0.01)):
        return Scale(0, top)
    if many(values <= 0):
        # A zero may be the lowest rating or, as on Goodreads, no rating at all.
        raise unclear(values <= 0, "0 or less", f"1-{top:g}", f"0-{top:g}")
    half_stars = (values == 0.5).any() and many((values > 1) & (values % 1 == 0.5))
    return Scale(0.5 if half_stars else 1, top)
