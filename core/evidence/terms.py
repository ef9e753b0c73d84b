"""A text's words, with negation resolved."""

from ..text import word_tokens
from .english import CLAUSE_BREAKS, NEGATIONS

NEGATION_REACH = 4


def signed_words(text: str) -> list[tuple[str, bool]]:
    """Each word, and whether a negation shortly before it in its clause turns it around."""
    signed = []
    reach = 0
    for token in word_tokens(text):
        if token in CLAUSE_BREAKS:
            reach = 0
        if token in NEGATIONS or token.endswith("n't"):
            reach = NEGATION_REACH
        elif token[0].isalnum():
            # "Could not be happier" and "not only cheap" deny nothing.
            reach *= token not in ("only", "better", "happier", "more")
            signed.append((token, reach > 0))
            reach = max(0, reach - 1)
    return signed
