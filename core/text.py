"""Words and sentences, defined once for generators, evidence and measures."""

from collections.abc import Sequence

import regex

LEARNED_WORDS = 70
SENTENCE_ENDS = frozenset(".!?。！？")

# Scripts written without spaces count each character as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(rf"[{_LETTER}\p{{N}}]+(?:'{_LETTER}+)?|\S", regex.V1)
_PLAIN_MARKS = str.maketrans("‘’´“”", "'''\"\"")

_ABBREVIATION = r"\b(?:Mrs?|Ms|Dr|Prof|St|Jr|Sr|Vol|[Vv]s|e\.g|i\.e|approx|[A-HJ-Z])\."
_SENTENCE_BREAK = regex.compile(
    rf"""(?<=[.!?]["”')]?)(?<!{_ABBREVIATION}|\.\.)\s+
    | (?<=\p{{Ll}}{{2}}[.!?])(?<!{_ABBREVIATION})(?=\p{{Lu}}[\p{{Ll}}\s'])  # a missing space
    | (?<=[。！？])
    | \s*\n\s*""",
    regex.VERBOSE,
)
_OPENING = regex.compile(rf"\s*(?:(?:[{UNSPACED}]|[^\s{UNSPACED}]++)\s*){{{LEARNED_WORDS}}}")


def plain_marks(text: str) -> str:
    """Replace typographic quotes and apostrophes by their ASCII forms."""
    return text if text.isascii() else text.translate(_PLAIN_MARKS)


def cased_tokens(text: str) -> list[str]:
    """Words and single punctuation marks, as they are written."""
    return _TOKEN.findall(plain_marks(text))


def word_tokens(text: str) -> list[str]:
    """Lower-case words and single punctuation marks."""
    return cased_tokens(text.lower())


def sentences(text: str) -> list[str]:
    """Split into verbatim sentences, keeping "Mr." and initials inside theirs."""
    return [part for piece in _SENTENCE_BREAK.split(text) if (part := piece.strip())]


def shorten(text: str) -> str:
    """The first 70 words, cut at a sentence end if there is one."""
    opening = _OPENING.match(text)
    if not opening or opening.end() == len(text):
        return text
    breaks = _SENTENCE_BREAK.finditer(text, endpos=opening.end())
    end = max((found.start() for found in breaks), default=0) or opening.end()
    return text[:end].rstrip()


def ngrams(tokens: Sequence[str], size: int) -> list[tuple[str, ...]]:
    """Every run of `size` tokens, in order."""
    return list(zip(*(tokens[start:] for start in range(size)), strict=False))
