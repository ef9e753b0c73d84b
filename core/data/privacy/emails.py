"""E-mail addresses, also those that are spelled out to get past a shop's filter."""

import regex

from ...text import UNSPACED
from .rules import Candidate, Rule, when

# Where words have no spaces between them, an address ends at the first character of the script.
_WORD = rf"[\w--[{UNSPACED}\p{{Hangul}}ー]]"
_MAILBOX = rf"(?<![{_WORD}.%+\-])[{_WORD}.%+\-]{{1,64}}+"
_LABEL = rf"[{_WORD}\-]+"
_SPELLED = r"(?ai-f)(?<![\w.%+-])[\w.%+-]{1,64}+"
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
    is_cued = _CUE.search(candidate.before) or candidate.after.startswith(" is my ")
    return signs + bool(is_cued) >= 2


RULES = (
    Rule("[@＠]", rf"{_MAILBOX}[@＠]{_LABEL}(?:\.{_LABEL})*\.[\p{{L}}&&{_WORD}]{{2,}}"),
    Rule(
        r"[(\[][aA][tT][)\]]",
        rf"{_SPELLED} ?[(\[]at[)\]] ?[\w-]+(?:{_DOT}[a-z]{{2,}})+",
    ),
    Rule(
        r"(?:@ ?| (?:at|AT) )[\w-]+(?:\.[a-zA-Z]{2,4}(?-u:\b)| ?[(\[]?(?:dot|DOT)[)\] ]| \. )",
        rf"{_SPELLED}(?: at | ?@ ?)[\w-]+(?:{_DOT}{_ENDING}\b)+",
        when(_is_address),
    ),
)
