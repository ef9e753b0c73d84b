"""Which column of a file plays which role, by its name and by what it holds."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import polars as pl

from ...errors import InputError
from . import headers as names
from .contents import Content
from .headers import FILE_NAME, ROLE_NAMES, in_groups, in_order_of, is_named, mentions, plain_header
from .layouts import LAYOUTS, fitting_layout
from .questions import Question
from .reviewers import identified_share
from .scales import Scale
from .statuses import is_status

# In the order in which they are found: a role may depend on those before it.
ROLES = {
    "rating": "the stars",
    "text": "the review's text",
    "date": "the date",
    "status": "whether it is published",
    "helpful_votes": "the helpful votes",
    "unhelpful_votes": "the unhelpful votes",
    "total_votes": "all votes",
    "helpful_ratio": "the helpful share",
    "review_id": "the review's id",
    "split": "the split",
    "item": "the product",
    "title": "the product's name",
    "user": "the reviewer",
}
MAIN_ROLES = ("user", "item", "title", "rating", "text")
REQUIRED = ("rating", "text")
MANY_COLUMNS = ("text", "status")
# A column must identify this much more of the rows to beat one with a more telling name.
_CLEAR_LEAD = 0.02
_NAMES_THINGS = (*ROLE_NAMES["item"], names.HEADLINES)
_UNNAMED = re.compile(r"column \d+|\d+")


@dataclass(frozen=True)
class Choice:
    """The columns of each role that has some, and the candidates where the file leaves a doubt."""

    columns: dict[str, list[str]]
    doubts: dict[str, list[str]]
    layout: str | None
    scale: Scale | None
    notes: list[str]

    def settled(self, headers: Sequence[str]) -> dict[str, list[str]]:
        """The columns, or a Question about what is in doubt or missing."""
        for role in REQUIRED:
            if role not in self.columns and role not in self.doubts:
                raise Question(
                    f"No column was found for {ROLES[role]} ({role}). The columns are: "
                    f"{_quoted(headers)}.",
                    f"Name it with --column {role}=HEADER.",
                    "Choose it above.",
                )
        for role, candidates in self.doubts.items():
            which = "More than one column" if len(candidates) > 1 else "One column"
            none = {
                "item": " If all reviews are of one product, name it with --product NAME.",
                "user": " If none does, say so with --column user=.",
            }
            raise Question(
                f"{which} could hold {ROLES[role]}: {_quoted(candidates)}.",
                f'Choose, for example with --column "{role}={candidates[0]}".{none.get(role, "")}',
                "Choose above.",
            )
        return self.columns


def choose_columns(
    sample: pl.DataFrame,
    chosen: Mapping[str, str | Sequence[str]] | None = None,
    is_one_product: bool = False,
) -> Choice:
    """Find each role's columns. `chosen` overrides; an empty header there means "none"."""
    layout = fitting_layout(sample.columns)
    given: dict[str, str | Sequence[str]] = {**(LAYOUTS[layout].columns if layout else {})}
    given |= {**({"item": ""} if is_one_product else {}), **(chosen or {})}
    search = _Search(sample, {role: _given(role, given[role], sample.columns) for role in given})
    columns = {role: search.found[role] for role in (*MAIN_ROLES, *ROLES) if search.found.get(role)}
    is_headless = all(_UNNAMED.fullmatch(name) for name in sample.columns if name != FILE_NAME)
    notes = ["The file has no header, so its columns are told by their content."] * is_headless
    if columns.get("item") == [FILE_NAME]:
        notes.append("No column names the product, so each file or sheet is one product.")
    scale = LAYOUTS[layout].scale if layout else search.label_scale()
    return Choice(columns, search.doubts, layout, scale, notes)


def named_header(header: str, headers: Sequence[str]) -> str:
    """The header that a person means, whatever its case and spacing."""
    matches = [header] if header in headers else []
    matches = matches or [name for name in headers if plain_header(name) == plain_header(header)]
    if len(matches) != 1:
        raise InputError(f"There is no column {header!r}. The columns are: {_quoted(headers)}.")
    return matches[0]


def listed(headers: str | Sequence[str]) -> list[str]:
    return [header for header in ([headers] if isinstance(headers, str) else headers) if header]


class _Search:
    """Fills `found` and `doubts` for the roles that are not `given`."""

    def __init__(self, sample: pl.DataFrame, given: dict[str, list[str]]) -> None:
        self._sample, self.found = sample, dict(given)
        self._content = cache(lambda header: Content(sample[header]))
        self.doubts: dict[str, list[str]] = {}
        for role in (role for role in ROLES if role not in given):
            self.found[role] = self._candidates(role)
            if role in MANY_COLUMNS or role in self.doubts:
                continue
            if len(self.found[role]) > 1:
                self.doubts[role] = self.found.pop(role)
        if "item" not in given and not self.found.get("item") and "item" not in self.doubts:
            self._unnamed_product()
        if "user" not in given and not self.found.get("user") and "item" not in self.doubts:
            self._unnamed_reviewer()

    def label_scale(self) -> Scale | None:
        """Classes numbered 1 and 2, or 0 to 2, run from the worst to the best."""
        for header in self.found.get("rating", ()):
            labels = set(self._content(header).filled)
            if is_named(names.LABELS, header) and "2" in labels and labels <= set("0123"):
                return Scale(int(min(labels)), int(max(labels))) if len(labels) > 1 else None
        return None

    def _candidates(self, role: str) -> list[str]:
        match role:
            case "rating":
                return self._rating()
            case "text":
                return self._text()
            case "date":
                return self._date()
            case "status":
                return [header for header in self._free() if is_status(self._sample[header])]
            case "item":
                return self._item()
            case "title":
                return self._title()
            case "user":
                return self._user()
            case "helpful_votes" | "unhelpful_votes" | "total_votes":
                return self._named(role, lambda cells: cells.is_count or not cells.filled_share)
        return self._named(role, lambda cells: True)

    def _rating(self) -> list[str]:
        return (
            self._named("rating", lambda cells: cells.is_rating)
            or self._named("rating", lambda cells: True)
            or [header for header in self._unknown() if self._content(header).is_stars]
        )

    def _text(self) -> list[str]:
        """A main text, if there is one, and the boxes for what was liked and disliked."""
        parts = in_order_of([names.TEXT_PARTS], self._free())
        parts = [header for header in parts if self._content(header).is_words]
        main = self._named("text", lambda cells: cells.is_words)
        main = [header for header in main if self._content(header).prose_words] or main
        if not parts and not any(self._content(header).prose_words for header in main):
            main = self._unnamed_text() or main
        if len(main) > 1:
            self.doubts["text"] = main
            return []
        blank = self._named("text", lambda cells: not cells.filled_share)
        return [*main, *parts] or blank[:1]

    def _unnamed_text(self) -> list[str]:
        words = {
            header: self._content(header).prose_words * self._content(header).filled_share
            for header in self._free()
            if not mentions(names.NOT_REVIEWS, header) and not in_groups(_NAMES_THINGS, [header])
        }
        return [header for header in words if 2 * words[header] > max(words.values())]

    def _date(self) -> list[str]:
        if named := self._named("date", lambda cells: cells.is_date):
            return named[:1]
        others = [h for h in self._unknown() if not mentions(names.NOT_DATES, h)]
        dates = [h for h in others if not self._content(h).is_number and self._content(h).is_date]
        return dates if len(dates) == 1 else []

    def _item(self) -> list[str]:
        groups = in_groups(ROLE_NAMES["item"], self._free("title"))
        shares = {header: self._content(header).id_share for group in groups for header in group}
        if not any(shares.values()):
            # Ids that are all rounded are reported, not taken for a file about one product.
            return [header for header in shares if self._content(header).filled_share][:1]
        # A few rounded or missing ids are dropped and counted, which beats merging by name.
        return _first_near_best(groups, shares, lead=0.1)

    def _title(self) -> list[str]:
        if not (items := self.found.get("item")):
            return []
        if named := self._named("title", lambda cells: cells.filled_share > 0):
            return named
        for header in in_order_of(names.AMBIGUOUS_TITLES, self._free()):
            describes = self._content(header).describes(self._content(items[0]))
            if describes is None and plain_header(header) == "title":
                has_headlines = in_groups([names.HEADLINES], self._free())
                describes = bool(has_headlines) or is_named(names.BOOKISH, items[0])
            if describes:
                return [header]
        return self._named("handle", lambda cells: cells.is_words)[:1]

    def _user(self) -> list[str]:
        """The column that tells most people apart. Names do so worse than they seem to."""
        free = [header for header in self._free() if not self._is_about_product(header)]
        ids = in_groups(names.USER_IDS, free)
        ids += [[header] for header in self._unknown() if self._content(header).is_email]
        people = in_groups(names.USER_NAMES, free)
        shares = {header: self._identified(header) for group in ids for header in group}
        people = [[h for h in group if self._content(h).filled_share] for group in people]
        by_name = next(filter(None, people), [])
        if by_name and self._identified(by_name[0]) >= 2 * max(shares.values(), default=0):
            return by_name
        return _first_near_best(ids, shares, _CLEAR_LEAD)

    def _is_about_product(self, header: str) -> bool:
        """A book's author is not its reviewer."""
        if not is_named(names.AUTHORS, header) or not self.found.get("item"):
            return False
        item = self.found["item"][0]
        pairs = self._sample.select(item=self._sample[item], author=self._sample[header])
        if pairs["item"].is_unique().all():
            return is_named(names.BOOKISH, item)
        return pairs.n_unique() == pairs["item"].n_unique()

    def _identified(self, header: str) -> float:
        blank = pl.repeat("", len(self._sample), eager=True)
        items, texts = (
            self._sample[found[0]] if (found := self.found.get(role)) else blank
            for role in ("item", "text")
        )
        return identified_share(self._content(header).cells, items, texts)

    def _unnamed_product(self) -> None:
        """Without any column that could name products, a file is about one."""
        titles = in_order_of(names.AMBIGUOUS_TITLES, self._free())
        others = [h for h in self._unknown() if not mentions(names.NOT_PRODUCTS, h)]
        candidates = [h for h in dict.fromkeys([*others, *titles]) if self._could_be_product(h)]
        by_file = [FILE_NAME] if FILE_NAME in self._sample.columns else []
        if books := [title for title in titles if title in candidates and self._has_author(title)]:
            self.found["item"] = books[:1]
            if self._is_about_product(self.found["user"][0] if self.found.get("user") else ""):
                self.found["user"] = []
        elif len(candidates) == 1 and not by_file and self._parts_histories(candidates[0]):
            self.found["item"] = candidates
            self.found["title"] = self.found.get("title") or self._title()
        elif candidates:
            self.doubts["item"] = [*candidates, *by_file]
        else:
            self.found["item"] = by_file

    def _has_author(self, title: str) -> bool:
        authors = in_order_of([names.AUTHORS], self._sample.columns)
        return any(self._content(author).describes(self._content(title)) for author in authors)

    def _could_be_product(self, header: str) -> bool:
        cells = self._content(header)
        if cells.is_number and not cells.is_code:
            is_id = _UNNAMED.fullmatch(header) or mentions("(id|code|no|nr|nummer)$", header)
            return bool(is_id) and cells.is_category
        if is_named("|".join(names.AMBIGUOUS_TITLES), header) and self._follows_rating(header):
            return False
        return cells.is_category and not (cells.is_flag or cells.is_abbreviation or cells.is_date)

    def _follows_rating(self, header: str) -> bool:
        """Headlines such as "Great" and "Awful" go with one or two ratings each."""
        ratings = self._sample[self.found["rating"][0]] if self.found.get("rating") else ""
        pairs = self._sample.select(title=self._sample[header], rating=pl.lit(ratings))
        return pairs.n_unique() <= 2 * pairs["title"].n_unique()

    def _parts_histories(self, header: str) -> bool:
        """Whether reviewers come back, and then hardly ever with the same value."""
        if not self.found.get("user"):
            return False
        users = self._sample[self.found["user"][0]]
        pairs = self._sample.select(user=users, item=self._sample[header])
        returns = len(pairs) - users.n_unique()
        return returns >= 10 and len(pairs) - pairs.n_unique() <= 0.1 * returns

    def _unnamed_reviewer(self) -> None:
        """Only in a file with no header, since any other would have said so."""
        unnamed = [header for header in self._free() if _UNNAMED.fullmatch(header)]
        is_headless = any(_UNNAMED.fullmatch(header) for header in self.found.get("text", ()))
        people = [h for h in unnamed if is_headless and not self._content(h).prose_words]
        if people := [h for h in people if self._content(h).filled.n_unique() > 5]:
            self.doubts.setdefault("user", people)

    def _named(self, role: str, fits: Callable[[Content], bool]) -> list[str]:
        for group in in_groups(ROLE_NAMES[role], self._free()):
            if fitting := [header for header in group if fits(self._content(header))]:
                return fitting
        return []

    def _free(self, shared_with: str = "") -> list[str]:
        taken = {h for role, found in self.found.items() if role != shared_with for h in found}
        free = [h for h in self._sample.columns if h not in taken and h != FILE_NAME]
        if self.found.get("text") and any(is_named(names.COMMENT, header) for header in free):
            # Beside a review, a comment is the shop's reply, with a date and a status of its own.
            return [header for header in free if not mentions("^comment", header)]
        return free

    def _unknown(self) -> list[str]:
        """The free columns whose names say nothing."""
        free = [header for header in self._free() if not mentions(names.REPLIES, header)]
        return [header for header in free if not names.known_names([header])]


def _first_near_best(groups: list[list[str]], shares: dict[str, float], lead: float) -> list[str]:
    best = max(shares.values(), default=0)
    near = ([header for header in group if shares[header] >= best - lead] for group in groups)
    return next(filter(None, near), [])


def _given(role: str, wanted: str | Sequence[str], headers: Sequence[str]) -> list[str]:
    if role not in ROLES:
        raise InputError(f"{role!r} is not a role. The roles are: {', '.join(ROLES)}.")
    found = list(dict.fromkeys(named_header(header, headers) for header in listed(wanted)))
    if len(found) > 1 and role not in MANY_COLUMNS:
        raise InputError(f"Only {' and '.join(MANY_COLUMNS)} can have several columns, not {role}.")
    return found


def _quoted(headers: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in headers[:30]) + ("..." * (len(headers) > 30))
