"""Take personal details out of text before anything stores, learns or quotes it."""

from functools import partial

import polars as pl
import regex

from ..cleaning import change_where, plain_ids
from . import addresses, emails, numbers
from .rules import REMOVED, Rule

__all__ = ["REMOVED", "VERSION", "protected_name", "protected_names", "protected_texts"]

# Raise it when the rules remove more. Stored data sets are then cleaned again when opened.
VERSION = 2

# One quick test spares most texts from all the rules of a kind.
_KINDS_WITH_DIGITS = {
    "[0-9]": addresses.RULES,
    "[0-9][^a-z]{0,3}[0-9](?:[^a-z]{0,3}[0-9]|[A-Z])": numbers.SHORT_RULES,
    "[0-9][^a-z]{0,3}[0-9](?:(?:[^a-z]{0,3}[0-9]){4}|..-[A-Z])": numbers.LONG_RULES,
    "[０-９]": numbers.LONG_RULES,
}
# A product's code or a file's name may be any run of digits, and is nobody's phone number.
_NOT_A_CODE = r"[^A-Za-z0-9_./-]"
_HARMLESS = regex.compile(r"[^\d@＠\p{C}]*")


def protected_texts(texts: pl.Series) -> pl.Series:
    """Replace contact details and card, order and national id numbers by REMOVED."""
    texts = _all_applied(emails.RULES, texts)
    for suspect, rules in _KINDS_WITH_DIGITS.items():
        texts = change_where(texts, suspect, partial(_all_applied, rules))
    return texts


def protected_names(names: pl.Series) -> pl.Series:
    """The same for names of products, of which those that are just a code stay."""
    return change_where(names, _NOT_A_CODE, protected_texts)


def protected_name(name: str) -> str:
    """A column's, a file's or a product's name, fit for a screen or a terminal."""
    if _HARMLESS.fullmatch(name):
        return name
    return protected_names(plain_ids(pl.Series([name.encode(errors="replace").decode()])))[0]


def _all_applied(rules: tuple[Rule, ...], texts: pl.Series) -> pl.Series:
    for rule in rules:
        texts = change_where(texts, rule.suspect, partial(_applied, rule))
    return texts


def _applied(rule: Rule, texts: pl.Series) -> pl.Series:
    return pl.Series([rule.applied(text) for text in texts])
