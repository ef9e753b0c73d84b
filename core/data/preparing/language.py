"""Whether reviews are in English, which some models and measures need."""

from collections.abc import Sequence

import pycld2
import regex

_CHARACTERS_READ = 200
_NOT_PROSE = regex.compile(r"[\p{C}<>]")  # CLD2 refuses control characters


def is_english(texts: Sequence[str]) -> bool:
    """True if English is the main language, or if there are too few words to tell."""
    openings = _NOT_PROSE.sub(" ", " ".join(text[:_CHARACTERS_READ] for text in texts))
    _, _, ((_, language, _, _), *_) = pycld2.detect(openings, isPlainText=True)
    return language in ("en", "un")
