"""Street addresses with a house number. A street by itself is no one's address."""

import regex

from .rules import Candidate, Rule, when

_STREETS = "Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Ln|Terrace|Crescent|Parkway"
# These also end the names of products: a 2 Terabyte Drive, a 3 Way switch.
_OTHER_STREETS = "Drive|Dr|Way|Court|Ct|Place|Close|Circle|Square|Gardens|Grove|Highway|Trail"
_HOUSE = r"\d{1,5}[A-Za-z]?"
_NAME = r"(?:\p{Lu}\p{L}?\.|\p{Lu}[\p{L}'’\-]*)"
_POSTCODE = (
    r"(?:[A-Z]{2},? \d{5}(?:-\d{4})?|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d)"
)
_FLAT = r"(?:\.?,? (?i:apt|apartment|flat|unit|suite)\.? #?\d\w*|,? #\d+)"
_ENGLISH = (
    rf"(?<![\w$.]|\d,){_HOUSE},? (?:(?:\d+(?:st|nd|rd|th)|[\p{{L}}'’]+\.?) ){{1,3}}?"
    rf"(?i:{_STREETS}|{_OTHER_STREETS})\b(?: [NS][EW]\b)?{_FLAT}?"
    rf"(?:,?(?: {_NAME}){{0,3}},? {_POSTCODE}\b)?"
)
_HOME_CUE = regex.compile(
    r"(?ir)\b(?:(?:live[sd]?|living|home|house|me|us|deliver\w*|ship\w*|sen[dt]|mail\w*|moved|left)"
    r"(?: \w+){0,3} (?:at|to|on)|address(?: is| was|:)?) $"
)
_PLACE_CUE = regex.compile(r"(?ir)\b(?:at|to|by|from|on|is) $")
_CAPITALISED = regex.compile(rf"\S+(?: (?:\d+\w\w|{_NAME}))+(?:$|,| (?i:apt|flat|unit|suite|#))")
_COMMON_WORDS = regex.compile(
    r"(?i)\b(?:the|an?|of|on|in|up|down|from|by|to|and|my|our|min(?:ute)?s?|hours?|miles?|blocks?"
    r"|days?|times|stars?|[gtm]b|hard|flash|wheel|different|other)\b"
)
_TOWN_FOLLOWS = regex.compile(r"\.?, \p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)?(?:[.,]|$)")

_SUFFIXES = "straße|strasse|str\\.|weg|gasse|allee|platz|straat|laan|gracht|gatan|vägen|vej|veien"
_PREFIXES = "[Cc]alle|C/|[Aa]venida|Avda\\.|[Pp]aseo|[Rr]ua|[Vv]iale|[Pp]iazza|Corso|[Uu]l\\.|ulica"
_RUSSIAN = "ул\\.|улиц[аеу]|проспекте?|пер\\."
_FRENCH = "rue|avenue|boulevard|impasse|allée|chemin|quai"
_PARTICLE = r"(?:(?:de|del|della|di|do|da|dos|das|du|des|la|las|los) |[dl]['’])"
_NUMBER = r"\d{1,4}[a-zA-Z]?(?:[/\-]\d{1,4})?\b(?![.,:]\d)"
_TOWN = rf"(?:,? \d{{2,5}}(?:-\d{{3}}| [A-Z]{{2}})? {_NAME}(?<!\.))?"
_PLACE = rf"{_PARTICLE}*{_NAME}(?: {_PARTICLE}*{_NAME}){{0,3}}"
_ELSEWHERE = (
    Rule(
        rf"(?:{_SUFFIXES}|Stra..?e|Str\.|Allee) [0-9]",
        rf"\b(?:\p{{Lu}}[\p{{L}}\-]+(?:{_SUFFIXES})|{_NAME}[ \-](?:Stra(?:ß|ss)e|Str\.|Allee))"
        rf" {_NUMBER}{_TOWN}",
    ),
    Rule(
        rf"(?:{_PREFIXES}|{_RUSSIAN}|(?:in|a|:) [Vv]ia)(?: ?(?:d[a-z]{{1,4}} |l[ao]s? |[dl]['’])*"
        r"[A-ZÀ-ÞĀ-žА-Я][^ ]*){1,4} (?:n[º°.]+ ?|д\. ?|дом )?[0-9]",
        rf"\b(?:{_PREFIXES}|{_RUSSIAN}|(?<=(?:\bin|\ba|:) )[Vv]ia) ?{_PLACE},? "
        rf"(?:n[º°.]+ ?|д\. ?|дом )?{_NUMBER}(?:, кв\. ?\d+)?{_TOWN}",
    ),
    Rule(
        rf"[0-9][^0-9]{{1,6}}(?i:{_FRENCH}) ",
        rf"\b\d{{1,4}}(?: ?bis)?,? (?i:{_FRENCH}) {_PLACE}(?<!\.){_TOWN}",
    ),
    Rule(
        r"[0-9][a-z]?, [0-9]{4,5} [A-ZÄÖÜ]",
        rf"\b(?:Am|Im|Zum|Zur|(?:An|Auf|In) de[rm]) {_NAME} {_NUMBER}(?=, \d){_TOWN}",
    ),
    Rule(r"(?:[Bb]ox|BOX|Postfach) [0-9]", r"(?i:\bP\.? ?O\.? Box|\bPostfach) \d+"),
    Rule(
        "[号號丁〒]",
        r"\p{Han}{1,3}(?:路|街|大道|巷)\d+[号號](?:\d+(?:[号號]?楼|室|单元|栋))*"
        r"|〒 ?\d{3}-\d{4}|\p{Han}{1,4}\d+丁目\d+(?:[\-番]\d+号?)*",
    ),
)


def _is_address(candidate: Candidate) -> bool:
    """It needs a word that introduces a place, so that "84 Charing Cross Road" stays a book."""
    street = regex.split(rf"(?i) (?:{_STREETS}|{_OTHER_STREETS})\b", candidate.text)[0]
    if _COMMON_WORDS.search(street):
        return False
    if _HOME_CUE.search(candidate.before) or regex.search(f"{_POSTCODE}$", candidate.text):
        return True
    if not _CAPITALISED.match(candidate.text):
        return False
    is_street = regex.search(rf" (?:{_STREETS})\b", candidate.text)
    is_placed = _TOWN_FOLLOWS.match(candidate.after) or regex.search(f"{_FLAT}$", candidate.text)
    return bool(is_placed or (is_street and _PLACE_CUE.search(candidate.before)))


RULES = (
    Rule(
        rf"[0-9][A-Za-z]?,? (?:[^ ]+ ){{1,3}}(?i-u:{_STREETS}|{_OTHER_STREETS})(?-u:\b)",
        rf"(?=\d){_ENGLISH}",
        when(_is_address),
    ),
    *_ELSEWHERE,
)
