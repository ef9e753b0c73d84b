"""E-mail addresses, also those that are spelled out to get past a shop's filter."""

import regex

from ...text import UNSPACED
from .rules import Candidate, Rule, when

# Where words have no spaces between them, an address ends at the first character of the script.
_WORD = rf"[\w--[{UNSPACED}\p{{Hangul}}ー]]"
_MAILBOX = rf"(?<![{_WORD}.%+\-])[{_WORD}.%+\-]{{1,64}}+"
_LABEL = rf"[{_WORD}\-]+"
_DOT = r"(?:\.| ?[(\[]dot[)\]] ?| dot | \. )"
_ENDING = r"(?:com|net|org|edu|gov|info|[a-z]{2})"
_PROVIDERS = "gmail|hotmail|yahoo|outlook|aol|icloud|gmx|proton"
_SIGNS = [
    regex.compile(sign, regex.IGNORECASE)
    for sign in (r"^\pL\w*[._\d]", "@", rf"(?:at|@) ?(?:{_PROVIDERS})", r"dot\W|\s\.\s")
]
_CUE = regex.compile(r"(?ir)\b(?:e?-?mail|write|contact|reach|message|address)\b[^.!?\[]{0,20}$")


def _is_address(candidate: Candidate) -> bool:
    """One sign is not enough: people look "at outlook.com" and buy "@ amazon.com"."""
    signs = sum(bool(sign.search(candidate.text)) for sign in _SIGNS)
    return signs + bool(_CUE.search(candidate.before)) >= 2


RULES = (
    Rule("[@＠]", rf"{_MAILBOX}[@＠]{_LABEL}(?:\.{_LABEL})*\.[\p{{L}}&&{_WORD}]{{2,}}"),
    Rule(
        r"[(\[][aA][tT][)\]]",
        rf"(?i){_MAILBOX} ?[(\[]at[)\]] ?{_LABEL}(?:{_DOT}[a-z]{{2,}})+",
    ),
    Rule(
        r"(?:@ ?| (?:at|AT) )[\w-]+(?:\.[a-zA-Z]{2,4}(?-u:\b)| ?[(\[]?(?:dot|DOT)[)\] ]| \. )",
        rf"(?i){_MAILBOX}(?: at | ?@ ?){_LABEL}(?:{_DOT}{_ENDING}\b)+",
        when(_is_address),
    ),
)
