"""Merges aspects into topics, and names them.

An aspect's key depends on its words alone, so topics match between products and readers. Only
whether a key is a topic, and what it is called, depend on the opinions at hand.
"""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import regex

from ..data.dataset import Dataset
from ..storage.store import key_of
from .reader import Opinion, embed
from .stored import remembered

_COMMON = tomllib.loads(Path(__file__).with_name("common_topics.toml").read_text(encoding="utf-8"))
_EXAMPLES = {word: name for name, words in _COMMON["topics"].items() for word in words.split(", ")}
_VAGUE = frozenset(_COMMON["vague"].split(", "))
# Synonyms and misspellings are closer than this; "lid" and "handle" are not.
SIMILARITY = 0.78
_KIND = f"topic {key_of(_COMMON, SIMILARITY)}"
_WORD = regex.compile(r"(?<!\w['’])[\p{L}\p{N}]+")
_PLURAL = regex.compile(r"(?<=..)(?:ies?|(?<=ss|x|ch|sh)es|(?<![su])s)$")
_PREPOSITION = regex.compile(r"\s(?:of|in|on|at|for|from|with)\b")
# What stands before the product's own kind: "this little tuner", "it is a very good tuner".
_POINTED_AT = regex.compile(
    r"""\b(?:this|these)\ (?:(?!has|have|had)\w+\ )?$
    | \b(?:this|it)(?:\ is|\ was|['’]s)\ (?:an?|the|one\ of\ the)\ (?:\w+,?\ ){0,3}$""",
    regex.IGNORECASE | regex.VERBOSE,
)


def topic_keys(dataset: Dataset, aspects: Sequence[str]) -> list[str]:
    """What aspects of one topic share: a common topic's name, or a stem. Empty for no topic."""
    heads = {aspect: head_of(aspect) for aspect in set(aspects)}
    keys = {head: _by_stem().get(_stem(head)) for head in heads.values() if head} | {"": ""}
    unknown = sorted(head for head, key in keys.items() if key is None)
    nearest = remembered(dataset, _KIND, unknown, _nearest_topics) if unknown else []
    keys |= {head: name or _stem(head) for head, name in zip(unknown, nearest, strict=True)}
    return [keys[heads[aspect]] or "" for aspect in aspects]


def name_topics(dataset: Dataset, opinions: Sequence[Opinion]) -> list[str]:
    """Each opinion's topic. Empty if it is about a verb, a name or the product as a whole."""
    keys = topic_keys(dataset, [opinion.aspect for opinion in opinions])
    groups = defaultdict(list)
    for key, opinion in zip(keys, opinions, strict=True):
        groups[key].append(opinion)
    names = {key: _name(key, group) if key else "" for key, group in groups.items()}
    return [names[key] for key in keys]


@lru_cache(maxsize=1 << 16)
def head_of(aspect: str) -> str:
    """The word that says what an aspect is, in lower case; or two, such as "front desk"."""
    whole, first, *rest = map(_WORD.findall, [aspect.lower(), *_PREPOSITION.split(aspect.lower())])
    if _stem(pair := " ".join(whole[-2:])) in _by_stem() and " " in pair:
        return pair
    words = rest[0] if first and first[-1] in _VAGUE and any(rest[:1]) else first
    while len(words) > 1:
        if _stem(pair := " ".join(words[-2:])) in _by_stem():
            return pair
        if words[-1] not in _VAGUE:
            break
        words.pop()
    return words[-1] if words and words[-1].isalpha() and len(words[-1]) > 1 else ""


def _name(key: str, opinions: list[Opinion]) -> str:
    heads = Counter(head_of(opinion.aspect) for opinion in opinions)
    if key in _COMMON["topics"] and any(_stem(head) == _stem(key) for head in heads):
        return key
    nouns = [opinion for opinion in opinions if opinion.is_noun]
    pointed_at = sum(bool(_POINTED_AT.search(o.sentence, 0, o.aspect_span[0])) for o in opinions)
    if len(nouns) < len(opinions) / 3 or pointed_at > len(opinions) / 3:
        return ""
    heads = Counter(head_of(opinion.aspect) for opinion in nouns)
    head = min(heads, key=lambda head: (-heads[head], head))
    written = [
        word
        for opinion in opinions
        for place, word in enumerate(_WORD.findall(opinion.aspect))
        if word.lower() == head and (place or opinion.aspect_span[0])
    ]
    if written and all(word.isupper() for word in written) and len(head) <= 3:
        return head.upper()
    is_name = 2 * sum(word.istitle() for word in written) > len(written)
    return "" if len(head) < 3 or (is_name and key not in _COMMON["topics"]) else head


def _nearest_topics(heads: list[str]) -> list[str]:
    names, vectors = _example_vectors()
    return [
        names[row.argmax()] if row.max() >= SIMILARITY else "" for row in embed(heads) @ vectors.T
    ]


@cache
def _example_vectors() -> tuple[list[str], np.ndarray]:
    examples = {word: name for word, name in _EXAMPLES.items() if name and " " not in word}
    return list(examples.values()), embed(list(examples))


@cache
def _by_stem() -> dict[str, str]:
    return {_stem(word): name for word, name in _EXAMPLES.items()}


def _stem(words: str) -> str:
    """The S-stemmer (Harman, 1991). A stronger one takes the building for the build."""
    return _PLURAL.sub(lambda ending: "y" if ending[0].startswith("i") else "", words)
