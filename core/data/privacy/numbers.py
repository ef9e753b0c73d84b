"""Phone, card, bank, order and national id numbers, as told from sizes, dates and product codes.

python-stdnum judges check digits, and phonenumbers each country's numbering plan.
"""

import unicodedata
from itertools import pairwise
from math import gcd

import regex
from stdnum import ean, get_cc_module, iban, isbn, luhn

from .rules import REMOVED, Candidate, Rule, when

_DASH = r"\-\u2010-\u2015\u2212\uff0d"
_GAP = rf"[{_DASH}. ()/（）]"
# Not \w, since Chinese and Japanese put no space before a number.
_START, _END = r"(?<![A-Za-z\d])", r"(?![A-Za-z\d])"
_LONG_NUMBER = rf"(?<!\d)[(（]?\+?\d(?:{_GAP}{{0,3}}\d){{6,40}}+"

# Shapes that are rare in other text, and the module that knows each one's check digits.
_NATIONAL_IDS = {
    r"\d{3}-\d\d-\d{4}": ("us", "ssn"),
    r"\d{3}\.\d{3}\.\d{3}-\d\d": ("br", "cpf"),
    r"\d{8}-?[A-Z]": ("es", "dni"),
    r"[XYZ]-?\d{7}-?[A-Z]": ("es", "nie"),
    r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]": ("it", "codicefiscale"),
    r"[12] ?\d\d ?\d\d ?\d\d ?\d{3} ?\d{3} ?\d\d": ("fr", "nir"),
    r"\d{17}[\dX]": ("cn", "ric"),
    r"\d{4} \d{4} \d{4}": ("in", "aadhaar"),
    r"\d{6}-\d{7}": ("kr", "rrn"),
    r"\d{6}(?:\d\d)?-\d{4}": ("se", "personnummer"),
    r"\d\d?\.\d{3}\.\d{3}-[\dK]": ("cl", "rut"),
    r"\d{11}": ("pl", "pesel"),
}
# No check digit, but nothing else looks like these: Amazon's orders, UPS's parcels, British
# National Insurance numbers and American free calls that are spelled in letters.
_UNMISTAKABLE = (
    r"[\dD]\d\d-\d{7}-\d{7}|1Z[A-Z\d]{16}|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]"
    r"|1-8(?:00|88|77|66|55)-[A-Z\d](?:-?[A-Z\d]){6,8}"
)
_NUMBERED = (
    "order|invoice|tracking|booking|confirmation|reservation|reference|account|customer|member"
    "|membership|ticket|case|claim|card|policy|patient|licen[cs]e|insurance|tax|national|commande"
    "|facture|pedido|factura|ordine|encomenda|bestelling|bestellung|zamówieni[ae]|заказа?"
)
_NUMBER_NAMES = (
    "ssn|social security|passport|rma|iban|(?:bestell|auftrags|rechnungs|kunden|sendungs|ausweis"
    "|konto|order|klant)-?(?:nummer|nr)|steuer-?id|personalausweis|pesel|bsn|dni|cpf|aadhaar"
    "|sécurité sociale|pasaporte|passeport|паспорт|снилс"
    "|订单号?|单号|身份证号?码?|卡号|注文番号|주문번호"
)
_NUMBER_WORD = r"(?:number|num|no|nr|id|code|ref(?:erence)?|n[º°o]|numéro|número|numero|номер|#|№)"
_REFERENCE = r"[A-Z]{0,6}[\-_]?\d[A-Z\d]*+(?:[\-_/.][A-Z\d]++| \d{2,}+)*+"
_LINK = r"(?:[ .:：#№'’]|is|was|'s|ist|lautet|est|es|è|é|是|为|は){0,6}"
_REFERENCE_CUE = (
    rf"(?i:(?:{_NUMBERED}) ?{_NUMBER_WORD}|(?:{_NUMBER_NAMES})(?: {_NUMBER_WORD})?"
    rf"|{_NUMBER_WORD} (?:de |d'|di |do |del )?(?:{_NUMBERED})|(?:my|our|for|on|of) (?:order|id)"
    r"|invoice|order:|commande|pedido|bestellung|ordine|заказ|card end(?:ing|s)(?: in| with)?)"
    rf"{_LINK}"
)
# "Order 2500" could be a verb and an amount.
_BARE_CUE = r"(?i:order|booking|tracking) "

_PHONE_CUE = regex.compile(
    r"(?ir)(?:\b(?:call\w*|(?:tele)?phone|tel|fax|whats ?app|wechat|mobile|(?:my|his|her) cell"
    r"|cell:|dial|hotline|(?:text|ring|reach|contact) (?:me|us|them|him|her)|contact"
    r"|(?:my|our) number|t[eé]l[eé]?(?:f|ph)\w*|tél|handy(?:nummer|:)|(?:meine|mijn|mitt?) nummer"
    r"|(?:an)?ruf\w*|erreich\w*|appel\w*|joi(?:gn|nd)\w*|(?:mon|mi|meu|mio) n[uú]m[eé]ro|ll[aá]m\w*"
    r"|m[oó]vil|cel+ular\w*|lig(?:ue|ar)\w*|chiam\w*|bel|ring m[ie]g|\w*dzwo\w*|тел(?:ефон\w*)?"
    r"|\w*звон\w*|номер)\b"
    r"|电话|電話|手机|手機|微信|联系|携帯|전화|연락처)"
    r"(?:[^\w\[\]!?]{0,3}+(?:\pL{1,4}+\b|number|support|service|directly|unter|n[uú]m[eé]ro"
    r"|\p{Han}{1,3}|番号は|は)){0,4}[^\w\[\]]{0,3}$"
)
_CODE_CUE = regex.compile(
    r"(?ir)(?:\b(?:isbn(?:-?1[03])?|ean|upc|gtin|asin|barcode|model\w*|part|serial|sku|item|p/n|s/n"
    r"|version|firmware|build|patent|error|seed|artikel\w*)\W{0,3}(?:no|nr|number|code)?\W{0,3}"
    r"(?:is |was )?|[$€£¥₹] ?|(?-i:[A-Z]-?)|\d,|[=/_])$"
)
_UNIT = regex.compile(
    r" ?(?:[%€°]|(?i:[kmg]?hz|[mk]?[aw]h|[nmck]m|kg|mg|lbs?|oz|ml|rpm|dpi|px|[kmgt]b(?:ps)?|ohms?"
    r"|watts?|volts?|lumens?|pixels|pages|words|miles|feet|ft|calories|points|steps|copies|times"
    r"|seconds|years|dollars|euros?|yen|usd|eur)\b|(?:[VWK]|BCE?|AD)\b)"
)
_DATE = r"(?:(?:19|20)\d\d[\-./]\d\d?[\-./]\d\d?|\d\d?[\-./] ?\d\d?[\-./] ?(?:19|20)?\d\d)"
_NOT_A_PHONE = regex.compile(
    rf"{_DATE}(?:[ \-]+(?:{_DATE}|\d\d?(?:\.\d\d)?))?"  # with another, or an hour
    r"|(?:(?:1\d|20)\d\d\D{0,3})++(?<=\D\d{4})"  # years
    r"|\d+\.\d+|\d{1,3}(?:[ .]\d{3})*[ .]000|\d{1,3}0{5,}"  # amounts
    r"|\d\d?/\d\d? ?-.*|.{4,}\((?:19|20)\d\d|(?:19|20)\d\d\. .*"  # a span of days, a citation
    r"|[01 ]+|0\d\d(?:[ \-]0\d\d){2,}"  # bits, the gauges of strings
)
_AMERICAN = regex.compile(
    r"(?:1[\-. ]?)?(?:\([2-9]\d\d\)[\- ]?|[2-9]\d\d[\-. /])\d{3}[\-. ]\d{4}"
    r"|[2-9]\d\d-(?!1|\d+0$)\d{4}"  # a local one, unlike a range
)
_WITH_TRUNK_ZERO = regex.compile(r"\(?0[1-9]\d{0,4}\)?(?:(?:[\-. /]| [/\-] )?\d{2,8}){1,4}")
# Where a number may be written with neither a leading zero nor a country code.
_REGIONS = (
    "US",
    "CN",
    "IN",
    "RU",
    "BR",
    "MX",
    "ES",
    "IT",
    "PL",
    "PT",
    "CZ",
    "GR",
    "CO",
    "CL",
    "HU",
)
_REGIONS_OF_BARE_NUMBERS = _REGIONS[:5]


def _is_national_id(candidate: Candidate) -> bool:
    return not _CODE_CUE.search(candidate.before) and any(
        regex.fullmatch(shape, candidate.text) and get_cc_module(*module).is_valid(candidate.text)  # type: ignore[union-attr]
        for shape, module in _NATIONAL_IDS.items()
    )


def _without_iban(candidate: Candidate) -> str:
    """The match may run on into the next word."""
    text = candidate.text
    ends = [len(text), *(gap.start() for gap in regex.finditer(" ", text))]
    return next((REMOVED + text[end:] for end in ends if iban.is_valid(text[:end])), text)


def _is_reference(candidate: Candidate) -> bool:
    is_date = regex.fullmatch(rf"{_DATE}|(?:19|20)\d\d|\d+\.\d\d", candidate.text)
    digits = sum(map(str.isdigit, candidate.text))
    is_long = digits >= 4 or (digits and len(candidate.text) >= 6)
    return bool(is_long and not is_date and not _UNIT.match(candidate.after))


def _without_long_numbers(candidate: Candidate) -> str:
    """Another number may stand next to a phone's, as in "202-555-0143 24/7"."""
    if _UNIT.match(candidate.after):
        return candidate.text
    before, text, after = candidate.before, candidate.text, candidate.after
    gaps = [gap.span() for gap in regex.finditer(r"(?<=\d)(?:[.)]? [(/\-]? ?|\.?\()", text)]
    # In a list of short numbers, some part would always pass for a phone number.
    gaps = gaps if regex.search(r"\d{7}|\d[^\d ]+\d{3}|^\(?[+0]|(?:\d{4} ){4}", text) else []
    starts, ends = [0, *(end for _, end in gaps)], [len(text), *(start for start, _ in gaps)]
    spans = [(start, end) for start in starts for end in ends if end - start >= 7]
    for start, end in sorted(spans, key=lambda span: span[0] - span[1]):
        start += text[start] == "(" and ")" not in text[start:end]
        if _is_personal(Candidate(before + text[:start], text[start:end], text[end:] + after)):
            rest = Candidate(REMOVED, text[end:], after)
            return text[:start] + REMOVED + (_without_long_numbers(rest) if rest.text else "")
    return text


def _is_personal(candidate: Candidate) -> bool:
    written = regex.sub(f"[{_DASH}]", "-", unicodedata.normalize("NFKC", candidate.text))
    digits = "".join(str(int(digit)) for digit in regex.findall(r"\d", written))
    if not 7 <= len(digits) <= 19 or _NOT_A_PHONE.fullmatch(written):
        return False
    is_code = _CODE_CUE.search(candidate.before)
    if _PHONE_CUE.search(candidate.before) and not (is_code and is_code[0][0].isalpha()):
        return len(digits) <= 15 or _is_card(written, digits)
    if regex.match(r"\(?\+[1-9]|00[1-9]\d{0,2}[\- ]", written):
        return _is_international(digits.lstrip("0"))
    if is_code or regex.match("[A-Za-z]", candidate.after):
        return False
    return _is_card(written, digits) or _is_local_phone(written, digits)


def _is_card(written: str, digits: str) -> bool:
    is_grouped = regex.fullmatch(r"[2-6]\d{3}(?:[\-. ]?\d{4,6}){2,3}(?:[\- ]?\d{3})?", written)
    # People mistype a card's number, and the rest of it is still theirs.
    is_in_fours = regex.fullmatch(r"[3-6]\d{3}(?:[\- ]\d{4}){3}", written) and not _is_rising(
        written
    )
    return bool(is_in_fours or (is_grouped and len(digits) >= 14 and luhn.is_valid(digits)))


def _is_rising(written: str) -> bool:
    return all(int(a) < int(b) for a, b in pairwise(regex.findall(r"\d+", written)))


def _is_international(digits: str) -> bool:
    import phonenumbers

    return phonenumbers.is_possible_number_string(f"+{digits}", "US")


def _is_local_phone(written: str, digits: str) -> bool:
    """With no word to introduce it, a number must be written as its country writes phones."""
    groups = regex.findall(r"\d+", written)
    if _is_series(written, groups):
        return False
    is_english_book = digits[0] in "01" and isbn.is_valid(digits)
    if len(groups) == 1 and (is_english_book or (len(digits) > 11 and ean.is_valid(digits))):
        return False
    if _AMERICAN.fullmatch(written):
        return True
    if _WITH_TRUNK_ZERO.fullmatch(written):
        is_part_number = [len(group) for group in groups] == [3, 4, 3]
        return 9 + (len(groups) == 1) <= len(digits) <= 12 and not is_part_number
    if len(groups) == 1:
        return len(digits) >= 10 and any(_groupings(digits, _REGIONS_OF_BARE_NUMBERS))
    if len(digits) < 9 or len(groups[-1]) < 2 or "/" in written:
        return False
    # Spain's and Poland's are written in threes or in pairs, and Italy's in any way.
    firsts = {own[0].lstrip("0") for own in _groupings(digits, _REGIONS)}
    return groups[0] in firsts and len(groups) <= 5


def _is_series(written: str, groups: list[str]) -> bool:
    """Such as 250 500 1000, or 128/256/512."""
    values = [int(group) for group in groups]
    steps = {later > earlier for earlier, later in pairwise(values)}
    is_list = regex.fullmatch(r"[1-9]\d*(?:[ /\-][1-9]\d*){2,}", written)
    return bool(is_list) and len(steps) == 1 and gcd(*values) > 3


def _groupings(digits: str, regions: tuple[str, ...]) -> list[list[str]]:
    """How each of the regions in which the number exists would group its digits."""
    import phonenumbers

    groupings = []
    for region in regions:
        if phonenumbers.is_possible_number_string(digits, region):
            number = phonenumbers.parse(digits, region)
            if phonenumbers.is_valid_number(number):
                shown = phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.NATIONAL)
                groupings.append(regex.findall(r"\d+", shown))
    return groupings


_IBAN = Rule(
    r"[0-9]{2} ?[A-Za-z0-9]{4} ?[0-9]{4}",
    rf"(?i){_START}[A-Z]{{2}}\d\d(?: ?[A-Z\d]){{11,30}}{_END}",
    _without_iban,
)
_BY_SHAPE = Rule(
    r"[0-9]{7}-[0-9]{7}|1Z[A-Z0-9]{16}|[A-Z]{2}(?: ?[0-9]{2}){3} ?[A-D]|1-8[0-9]{2}-",
    rf"{_START}(?:{_UNMISTAKABLE}){_END}",
    when(lambda candidate: not _CODE_CUE.search(candidate.before)),
)
_BY_CUE = Rule(
    rf"(?:{_REFERENCE_CUE}|{_BARE_CUE})[A-Z_-]{{0,7}}[0-9][0-9A-Z_./ -][0-9A-Z]",
    rf"(?=[A-Z\d]){_START}(?:(?<=(?<![A-Za-z]){_REFERENCE_CUE})"
    rf"|(?<=\b{_BARE_CUE})(?=[A-Z\d\-]{{6}}|\d{{4}} \d{{4}} )(?!\d+000\b)){_REFERENCE}{_END}",
    when(_is_reference),
)
_NATIONAL_ID = Rule(
    r"[0-9](?:[-. ]?[0-9]){6}|[A-Z]{6}[0-9]{2}[A-Z]",
    rf"(?=[A-Z\d])(?<![A-Za-z\d]|\d[\-. ])(?:{'|'.join(_NATIONAL_IDS)}){_END}(?![\-. ]\d)",
    when(_is_national_id),
)
_PHONE_OR_CARD = Rule(rf"\d(?:{_GAP}{{0,3}}\d){{6}}", _LONG_NUMBER, _without_long_numbers)

SHORT_RULES = (_BY_CUE,)
LONG_RULES = (_IBAN, _BY_SHAPE, _NATIONAL_ID, _PHONE_OR_CARD)
