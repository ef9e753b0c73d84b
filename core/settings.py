"""Overriding a preset's settings by name, from text or from Python values."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from .errors import InputError

Settings = TypeVar("Settings", bound=Any)


def setting(default: Any, low: float = 0, high: float = math.inf, choices: tuple = ()) -> Any:
    """A dataclass field that knows which values it allows."""
    limits = {"low": low, "high": high, "choices": choices}
    return dataclasses.field(default=default, metadata=limits)


def assignments(pairs: Iterable[str]) -> dict[str, str]:
    """Read settings typed as KEY=VALUE."""
    read = {}
    for pair in pairs:
        key, sign, read[key] = pair.partition("=")
        if not sign:
            raise InputError(f"{pair!r} has no '='. Write KEY=VALUE.")
    return read


def overridden(preset: Settings, overrides: Mapping[str, Any]) -> Settings:
    fields = {field.name: field for field in dataclasses.fields(preset)}
    if unknown := sorted(set(overrides) - set(fields)):
        raise InputError(f"There is no setting {unknown[0]!r}. Choose from: {', '.join(fields)}.")
    values = {name: _checked(fields[name], str(value)) for name, value in overrides.items()}
    return dataclasses.replace(preset, **values)


def _checked(field: dataclasses.Field, text: str) -> Any:
    choices = (True, False) if field.type is bool else field.metadata.get("choices")
    if choices:
        by_name = {str(choice).lower(): choice for choice in choices}
        if text.lower() not in by_name:
            raise InputError(f"{field.name} must be one of {', '.join(by_name)}, not {text!r}.")
        return by_name[text.lower()]
    if field.type is str:
        return text
    low, high = field.metadata["low"], field.metadata["high"]
    try:
        value = int(text) if field.type is int else float(text)
    except ValueError:
        value = math.nan
    if not (math.isfinite(value) and low <= value <= high):
        kind = "a whole number" if field.type is int else "a number"
        allowed = f"of at least {low}" if high == math.inf else f"from {low} to {high}"
        raise InputError(f"{field.name} must be {kind} {allowed}, not {text!r}.")
    return value
