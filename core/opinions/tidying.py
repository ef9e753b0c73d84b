"""The form of a sentence: what to trim off it, and whether it looks fit to print."""

from functools import cache
from typing import Any

import regex

from ..text import UNSPACED, plain_marks, sentences

_LIST_MARK = r"(?:<\w+\s?/?>|\[[-+*x]\]|\(?\d{1,2}[.)]\s|[^\p{L}\p{N}\"“‘'(¿¡$€£\[])*"
# Sites glue a headline to the text with no stop, so a sentence opens in the middle of another.
_HEADLINE = r"""(?:.{2,80}?(?:
    [\p{Ll}\d]\s+(?=(?:The|This|These|It|We|Our|My|There)\s\p{Ll})
    | \s\p{Lu}\p{Ll}+\s+(?=I\s\p{Ll})
))?"""
_LEAD = regex.compile(_LIST_MARK + _HEADLINE, regex.VERBOSE)
_WHOLE = regex.compile(rf"[\p{{Lu}}\p{{Lo}}¡].*(?:[^.\s!][.!]!?|[{UNSPACED}][。！])")
_DEBRIS = regex.compile(
    r"""[?？*_=<>\[\]{}|~^\#@\\\p{So}\p{Cc}] | https?: | www\. | &\w+;
    | \p{Lu}{2,}\s\p{Lu}{2,}\s\p{Lu}{2,}  # shouting
    | \d\s?/\s?10\b  # a score""",
    regex.VERBOSE,
)
_SLIPS = regex.compile(r"\.\. | \s[,.!] | [,.]\p{L}{2} | [:;]\S | \s\s | \bi\b", regex.VERBOSE)


def trimmed(sentence: str) -> str:
    """Without a list mark or a glued headline. The rest is verbatim."""
    return _LEAD.sub("", sentence, count=1)


def is_clean(sentence: str) -> bool:
    """Whether it is free of markup, questions, shouting and unclosed brackets."""
    text = plain_marks(sentence)
    return not (_DEBRIS.search(text) or text.count('"') % 2 or text.count("(") != text.count(")"))


def is_tidy(sentence: str) -> bool:
    """Whether it is typed as a whole sentence, and stays one when another follows it."""
    return (
        bool(_WHOLE.fullmatch(sentence))
        and not _SLIPS.search(sentence)
        and sentences(f"{sentence} I agree.")[0] == sentence
    )


def has_contrast(sentence: str) -> bool:
    """Whether it has a "but", and so a catch that the reader may have missed."""
    return bool(regex.search(r"\b(?:but|(?:al)?though)\b", sentence, regex.IGNORECASE))


def is_profane(sentence: str) -> bool:
    return bool(_profanity_filter().is_profane(sentence))


@cache
def _profanity_filter() -> Any:
    from glin_profanity import Filter

    # Its list has these, which in reviews are said of guitars, games and porters.
    return Filter(
        {"languages": ["english"], "ignore_words": ["strap on", "hardcore", "hard core", "escort"]}
    )
