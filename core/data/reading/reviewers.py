"""Which values in a column of reviewers are not one person."""

from typing import TypeVar

import polars as pl

from .contents import ROUNDED_ID

User = TypeVar("User", str, int)

# Only so that the commonest are known in a small file too. The rest give themselves away.
_PLACEHOLDER = (
    r"(?i)^(|-+|null|nan|none|n/a|undefined|unknown|\[?deleted\]?|anonym(ous|e)?|an[oó]nimo|guest"
    r"|(verified|anonymous) (buyer|customer|reviewer|user)|(amazon|kindle) customer"
    r"|a google user)$"
)


def is_placeholder(users: pl.Series) -> pl.Series:
    return users.str.contains(f"{_PLACEHOLDER}|{ROUNDED_ID}")


def shared_users(rows: pl.DataFrame, zero: User) -> list[User]:
    """The values of `user` that give one `item` a new `wording` again and again.

    A person changes a review now and then. `zero` stands for the id 0, which shops give to every
    guest, though a research collection gives it to its first user.
    """
    repeated = rows.filter(pl.struct("user", "item").hash().is_duplicated())["user"]
    suspects = rows.filter(pl.col("user").is_in(repeated.implode()) | (pl.col("user") == zero))
    by_item = suspects.group_by("user", "item").agg(reviews=pl.col("wording").n_unique())
    reviews = pl.col("reviews")
    users = by_item.group_by("user").agg(
        total=reviews.sum(),
        again=(reviews - 1).sum(),
        most=reviews.max(),
        items=(reviews > 1).sum(),
    )
    # Amazon shows one review under each size and colour, where it counts once.
    wordings = suspects.group_by("user").agg(wordings=pl.col("wording").n_unique())
    users = users.join(wordings, on="user").with_columns(
        again=pl.min_horizontal("again", pl.col("wordings") - 1)
    )
    total, again, most, items = map(pl.col, ("total", "again", "most", "items"))
    is_habit = (again >= 4) & ((most >= 5) | ((items > 1) & ((most >= 3) | (again >= 5))))
    is_shared = (again >= 3) if rows["item"].n_unique() == 1 else is_habit & (10 * again >= total)
    is_guest = (pl.col("user") == zero) & ((again > 0) | _towers(rows["user"], zero))
    return users.filter(is_shared | is_guest)["user"].to_list()


def identified_share(users: pl.Series, items: pl.Series, texts: pl.Series) -> float:
    """The share of rows whose reviewer a column tells from all others."""
    rows = pl.DataFrame({"user": users, "item": items, "wording": texts})
    rows = rows.filter(~is_placeholder(users))
    return int((~rows["user"].is_in(shared_users(rows, "0"))).sum()) / max(len(users), 1)


def _towers(users: pl.Series, user: str | int) -> bool:
    own = users == user
    if own.sum() < 5 or own.all():
        return own.sum() >= 5
    return own.sum() > 3 * int(users.filter(~own).unique_counts().to_numpy().max())
