"""Explain recommendations in words learned from reviews."""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that the command line starts at once.
_MODULES = {
    "prepare": "data.prepare",
    "load_dataset": "data.library",
    "RunSpec": "generators.specs",
    "train": "generators.specs",
    "explain": "explaining.explain",
    "explain_pairs": "explaining.explain",
    "check": "evidence.check",
    "recommend": "explaining.recommend",
    "StudySettings": "study.plan",
    "run_study": "study.experiment",
    "InputError": "errors",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".core.{_MODULES[name]}", __name__), name)
