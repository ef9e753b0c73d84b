"""Which column of a file plays which role. To support a new layout, add a row to LAYOUTS."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from ...errors import InputError

ROLES = {
    "user": "the reviewer",
    "item": "the product",
    "title": "the product's name",
    "rating": "the stars",
    "text": "the review's text",
    "helpful_votes": "the helpful votes",
    "total_votes": "all votes",
    "helpful_ratio": "the helpful share",
    "review_id": "the review's id",
    "split": "the split",
}
REQUIRED = ("item", "rating", "text")

# A layout fits a file that has all its columns. Roles that it leaves out are found by name.
# None says that the layout has no such column, whatever the names suggest.
LAYOUTS: dict[str, dict[str, str | None]] = {
    "whyrec": {role: role for role in ("user", *REQUIRED, "title", "review_id", "split")},
    "Amazon 2014 or 2018": {
        "user": "reviewerID",
        "item": "asin",
        "rating": "overall",
        "text": "reviewText",
    },
    "Amazon 2023": {"user": "user_id", "item": "parent_asin", "text": "text", "title": None},
    "Amazon US Customer Reviews": {
        "user": "customer_id",
        "item": "product_id",
        "rating": "star_rating",
        "text": "review_body",
    },
    "Kaggle Amazon Books": {"item": "Id", "title": "Title", "rating": "review/score"},
    "Yelp": {"user": "user_id", "item": "business_id", "rating": "stars", "text": "text"},
}


def _compounds(firsts: str, seconds: str) -> str:
    return " ".join(first + second for first in firsts.split() for second in seconds.split())


_PEOPLE = "user customer reviewer reader buyer member client shopper"
_THINGS = "item product book movie film game app business hotel restaurant listing article"
_PRODUCT_NAMES = _compounds(_THINGS, "title name") + " produktname nomduproduit"

# For each role, groups of names from the most telling to the least. Two columns of one group are
# equally likely, so the user is asked.
_USUAL_NAMES = {
    "user": (
        _compounds(_PEOPLE, "id no number") + " authorid authorsteamid steamid uid kundennummer",
        "user",
        _compounds(_PEOPLE, "email emailaddress") + " email emailaddress authoremail",
        _PEOPLE + " kunde cliente usuario utilisateur",
        _compounds(_PEOPLE, "name") + " profilename nickname usernickname",
    ),
    "item": (
        "parentasin",
        _compounds(_THINGS, "id code no number") + " asin clothingid artikelnummer",
        "sku productsku itemsku isbn isbn10 isbn13 ean gtin upc producthandle",
        _THINGS + " produkt produit producto artikel",
        _PRODUCT_NAMES,
    ),
    "title": (_PRODUCT_NAMES, _THINGS),
    "rating": (
        _compounds("review user customer overall", "rating score stars")
        + " rating ratings stars star starrating score overall ratingvalue numberofstars",
        "sterne etoiles estrellas puntuacion",
        "bewertung note valoracion",
        "votedup recommended recommend recommendation thumbs thumbsup liked",
    ),
    "text": (
        _compounds("review comment feedback", "text body content")
        + " review reviews text body content comment comments feedback customerreview userreview"
        + " rezension kommentar bewertungstext avis commentaire resena comentario",
    ),
    "helpful_votes": (
        _compounds("helpful useful", "votes vote count")
        + " helpfulnessnumerator reviewhelpfulness votesup upvotes nvotes numhelpful",
        "helpful helpfulness useful vote votes likes thumbsupcount positivefeedbackcount",
    ),
    "total_votes": ("totalvotes votestotal totalvote helpfulnessdenominator totalfeedbackcount",),
    "helpful_ratio": ("helpfulratio helpfulnessratio",),
    "review_id": ("reviewid",),
    "split": ("split",),
}
_GROUPS = {role: [set(group.split()) for group in groups] for role, groups in _USUAL_NAMES.items()}
_KNOWN = {"title"}.union(*(group for groups in _GROUPS.values() for group in groups))


@dataclass(frozen=True)
class Choice:
    """The column for each role that has one, and the candidates where two could be meant."""

    columns: dict[str, str]
    doubts: dict[str, list[str]] = field(default_factory=dict)
    layout: str | None = None

    def settled(self, headers: Sequence[str], required: Sequence[str] = REQUIRED) -> dict[str, str]:
        """The columns, or an InputError that asks for what is in doubt or missing."""
        for role, candidates in self.doubts.items():
            raise InputError(
                f"More than one column could hold {ROLES[role]}: {_listed(candidates)}. "
                f'Choose one, for example with --column "{role}={candidates[0]}".'
            )
        for role in required:
            if role not in self.columns:
                raise InputError(
                    f"No column was found for {ROLES[role]} ({role}). The columns are: "
                    f"{_listed(headers)}. Name it with --column {role}=HEADER."
                )
        return self.columns


def choose_columns(sample: pl.DataFrame, chosen: Mapping[str, str] | None = None) -> Choice:
    """Find each role's column. `chosen` overrides; an empty header there means "none"."""
    headers = sample.columns
    fixed = {role: _named(role, header, headers) for role, header in (chosen or {}).items()}
    layout = next((name for name, row in LAYOUTS.items() if _fits(row, headers)), None)
    columns: dict[str, str] = {}
    doubts = {}
    for role in ROLES:
        if role in fixed:
            candidates = [fixed[role]] if fixed[role] else []
        elif layout and role in LAYOUTS[layout]:
            candidates = (
                _matching({_plain(name)}, headers) if (name := LAYOUTS[layout][role]) else []
            )
        else:
            free = [name for name in headers if role == "title" or name not in fixed.values()]
            candidates = next(filter(None, (_matching(g, free) for g in _GROUPS[role])), [])
            if role == "title" and candidates in ([], [columns.get("item")]):
                candidates = _product_titles(sample, columns.get("item"))
        if len(candidates) > 1:
            doubts[role] = candidates
        elif candidates:
            columns[role] = candidates[0]
    return Choice(columns, doubts, layout)


def title_columns(headers: Sequence[str], item_header: str) -> tuple[str, str]:
    """The id and the name in a file of products. `item_header` is the id's name in the reviews."""
    ids = [{_plain(item_header)}, *_GROUPS["item"][:-1], {"id"}]
    names = [_GROUPS["title"][0], {"title"}, {"name"}]
    item, title = (
        next(filter(None, (_matching(group, headers) for group in groups)), [])
        for groups in (ids, names)
    )
    if len(item) != 1 or len(title) != 1:
        raise InputError(
            f"The file of titles needs one column named {item_header!r} and one named 'title'. "
            f"Its columns are: {_listed(headers)}."
        )
    return item[0], title[0]


def known_names(cells: Sequence[str]) -> int:
    """How many cells of a row are usual names of columns."""
    return len({_plain(cell) for cell in cells if len(cell) < 60} & _KNOWN)


def _product_titles(sample: pl.DataFrame, item: str | None) -> list[str]:
    """A column named "title" may hold headlines. It names products if each product has one."""
    titles = _matching({"title"}, sample.columns)
    if not item or len(titles) != 1:
        return []
    products, names = sample[item].n_unique(), sample[titles[0]].n_unique()
    extra_names = sample.select(sample[item].alias("item"), titles[0]).n_unique() - products
    if products == len(sample):  # No product repeats, so only whyrec's own names can tell.
        return titles if _plain(item) == "item" else []
    return titles if extra_names < 0.1 * (len(sample) - products) and 2 * names > products else []


def _named(role: str, header: str, headers: Sequence[str]) -> str:
    if role not in ROLES:
        raise InputError(f"{role!r} is not a role. The roles are: {', '.join(ROLES)}.")
    if not header or header in headers:
        return header
    matches = _matching({_plain(header)}, headers)
    if len(matches) != 1:
        raise InputError(f"There is no column {header!r}. The columns are: {_listed(headers)}.")
    return matches[0]


def _fits(layout: Mapping[str, str | None], headers: Sequence[str]) -> bool:
    return {_plain(name) for name in layout.values() if name} <= set(map(_plain, headers))


def _matching(names: set[str], headers: Sequence[str]) -> list[str]:
    return [header for header in headers if _plain(header) in names]


def _plain(header: str) -> str:
    """Without case, spacing, accents or a remark in brackets: "Rating (1-5)" is "rating"."""
    bare = re.sub(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]\s*$", "", header)
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", bare.casefold()))


def _listed(headers: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in headers[:30]) + ("..." * (len(headers) > 30))
