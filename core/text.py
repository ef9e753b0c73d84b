"""Words and sentences, defined once for generators, evidence and measures."""

from collections.abc import Sequence

import regex
import sentencex

LEARNED_WORDS = 70
SENTENCE_ENDS = frozenset(".!?。！？")

# Scripts written without spaces count each character as a word.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_TOKEN = regex.compile(rf"[{_LETTER}\p{{N}}]+(?:'{_LETTER}+)?|\S", regex.V1)
_PLAIN_MARKS = str.maketrans("‘’´“”", "'''\"\"")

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
    # Reviewers end list items and headlines with a line break and no stop.
    pieces = (piece for line in text.splitlines() for piece in sentencex.segment("en", line))
    return [sentence for piece in pieces if (sentence := piece.strip())]


def shorten(text: str) -> str:
    """The first 70 words, cut at a sentence end if there is one."""
    opening = _OPENING.match(text)
    if not opening or opening.end() == len(text):
        return text
    end = 0
    for sentence in sentences(text):
        next_end = text.index(sentence, end) + len(sentence)
        if next_end > opening.end():
            break
        end = next_end
    return text[: end or opening.end()].rstrip()


def ngrams(tokens: Sequence[str], size: int) -> list[tuple[str, ...]]:
    """Every run of `size` tokens, in order."""
    return list(zip(*(tokens[start:] for start in range(size)), strict=False))
