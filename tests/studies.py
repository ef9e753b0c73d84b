"""Small studies that several test files read."""

from functools import cache

import pytest
from planted import TINY, planted_dataset

import whyrec
from whyrec.core.metrics import backing
from whyrec.core.ratings import deepconn

SETTINGS = whyrec.StudySettings(
    models=["concat-word", "grounded"], seeds=2, trainings=2, checked=12, overrides=TINY
)


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    """As on a computer without the judge, and with a short rating test."""
    monkeypatch.setattr(backing, "JUDGE", type("Missing", (), {"folder": None}))
    monkeypatch.setattr(deepconn, "MAX_EPOCHS", 1)


@cache
def planted_study():
    return whyrec.run_study(planted_dataset(), SETTINGS, workers=1)
