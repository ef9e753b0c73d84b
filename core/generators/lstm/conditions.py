"""Users, items, stars and helpfulness as the tensors that a network reads."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from ...storage.store import key_of
from ..interface import Attributes

UNKNOWN_ID = 0


class Conditions(NamedTuple):
    """One row for each text. `rating` has a weight for each rating that `train` contains."""

    user: Tensor
    item: Tensor
    rating: Tensor
    helpful_ratio: Tensor

    def rows(self, index: Tensor) -> "Conditions":
        return Conditions(*(column[index] for column in self))

    def to(self, device: torch.device) -> "Conditions":
        return Conditions(*(column.to(device) for column in self))


@dataclass(frozen=True)
class IdTables:
    """The users, items and ratings that have vectors of their own.

    A model file may be passed on, so it holds only a salted digest of each user's id.
    """

    users: list[str]
    items: list[str]
    ratings: list[float]
    salt: str = ""

    @classmethod
    def hiding(cls, users: list[str], items: list[str], ratings: list[float]) -> "IdTables":
        salt = key_of(users)
        return cls([_digest(salt, user) for user in users], items, ratings, salt)

    @classmethod
    def of(cls, train: pd.DataFrame, min_user_reviews: int) -> "IdTables":
        reviews = train["user"].value_counts()
        return cls.hiding(
            sorted(reviews.index[reviews >= min_user_reviews].tolist()),
            sorted(train["item"].unique().tolist()),
            sorted(train["rating"].unique().tolist()),
        )

    def encode(self, requests: Sequence[Attributes]) -> Conditions:
        users, items = self._numbers
        stars = [request.rating for request in requests]
        # Interpolating one-hot vectors mixes the two nearest ratings.
        mix = [np.interp(stars, self.ratings, one_hot) for one_hot in np.eye(len(self.ratings))]
        return Conditions(
            torch.tensor(
                [users.get(_digest(self.salt, r.user), UNKNOWN_ID) for r in requests],
                dtype=torch.long,
            ),
            torch.tensor([items.get(r.item, UNKNOWN_ID) for r in requests], dtype=torch.long),
            torch.from_numpy(np.stack(mix, axis=1)).float(),
            torch.tensor([r.helpful_ratio for r in requests], dtype=torch.float).unsqueeze(1),
        )

    @cached_property
    def _numbers(self) -> list[dict[str, int]]:
        return [{name: n for n, name in enumerate(ids, 1)} for ids in (self.users, self.items)]


def _digest(salt: str, user: str) -> str:
    return hashlib.blake2b(user.encode(), digest_size=8, salt=salt.encode()).hexdigest()
