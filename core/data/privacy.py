"""Take contact details out of reviews before anything stores, learns or quotes them."""

from collections.abc import Mapping
from functools import partial

import polars as pl
import regex

from .reading.cleaning import change_where, plain_text

REMOVED = "[removed]"

_MAILBOX = r"(?<![\w.%+-])[\w.%+-]{1,64}"
_DOT = r"(?:\.| ?[(\[]dot[)\]] ?| dot )"
_PROVIDER = r"(?:gmail|hotmail|yahoo|outlook|aol|icloud)"
_EMAIL = rf"""(?i:
    {_MAILBOX}@[\w-]+(?:\.[\w-]+)*\.\p{{L}}{{2,}}
  | {_MAILBOX}\ ?[(\[]at[)\]]\ ?[\w-]+(?:(?-x:{_DOT})[a-z]{{2,}})+
  | {_MAILBOX}(?:\ at\ |\ ?@\ ?){_PROVIDER}(?:(?-x:{_DOT})[a-z]{{2,3}}\b)+
)"""

# A number counts as a phone number by its shape. Bare digits could be an ISBN or a part number,
# so those count only after a word such as "call".
_PHONE = r"""
    (?<![\d+$€£]|\d[-./]|[A-Z]-|(?i:isbn|model|part|serial|sku|order)\W{0,3}(?i:no|number)?\W{0,3})
    (?:
        (?<!\w)\(?\+[1-9](?:[-.\ ()/]{0,2}\d){8,14}                          # +44 20 7946 0958
      | \b00[1-9]\d{0,2}[-\ ](?:[-\ ()]{0,2}\d){8,12}                        # 0044 20 7946 0958
      | (?:\b1[-.\ ]?)?(?:\([2-9]\d\d\)[-\ ]?|(?<![A-Z])[2-9]\d\d[-.\ /])
        \d{3}[-.\ ]\d{4}                                                     # (202) 555-0143
      | \b1-8(?:00|88|77|66|55)-[A-Z\d](?:-?[A-Z\d]){6,8}                    # 1-800-EXAMPLE
      | (?:\(0\d{1,4}\)|\b0[1-9]\d{0,3})\ \d{3,4}\ \d{4}                     # 020 7946 0958
      | \b0[1-9]\d{2,3}\ \d{3}\ \d{3}                                        # 0491 570 156
      | (?:\(0\d{2,4}\)\ ?|\b0[1-9]\d{1,3}(?:[-\ /]|\ /\ ))\d{6,8}           # 030 23125000
      | \b0[1-9](?:[-.\ ]\d\d){4}                                            # 01 99 00 12 34
      | \b0[1-9]\d?-\d{4}-\d{4}                                              # 03-1234-5678
      | \b[2-9]\d\d-(?!1|\d+0\b)\d{4}\b                                    # 555-0143
      | \b0[17]\d{9}                                                         # 07700900123
    )
    (?![-./]?\d)
"""
_CUED_PHONE = r"""
    (?<=(?i:\b(?:call(?:ed)?|(?:tele)?phone|tel|telefon|téléphone|teléfono|fax|whatsapp|mobile|cell
        |dial|hotline|(?:text|ring|reach|contact)\ (?:me|us|them|him|her)|my\ number))
        (?i:\W{1,3}(?:me|us|them|him|her|support|number|no|is|at|on)\b){0,4}\W{1,3})
    (?!(?:19|20)\d\d-(?:(?:19|20)\d\d|\d\d-\d\d)\b|\d\d?[-./]\d\d?[-./]\d{4}\b)
    \(?\d(?:[-.\ ()/]{0,2}\d){6,14}(?!\d)
"""
# After a word that introduces a place, so that "84 Charing Cross Road" stays a book.
_ROAD = "(?:Street|St|Avenue|Ave|Road|Rd|Boulevard|Blvd|Lane|Terrace)"
_STREET = r"""
    (?<=(?i:\b(?:at|to|address\ is|address:))\ )\d{1,5}[A-Za-z]?\ (?:\p{Lu}\p{L}*\.?\ ){1,3}
"""

# Each pattern, after a quick test that passes every text in which it could match.
_CONTACTS = {
    rf"@|[(\[](?i:at)[)\]]|(?i:{_PROVIDER})": _EMAIL,
    r"[0-9](?:[-. ()/]{0,3}[0-9]){6}|1-8[0-9][0-9]-": rf"(?=[\d(+])(?:{_PHONE}|{_CUED_PHONE})",
    rf"[0-9][A-Za-z]? (?:[^ ]+ ){{1,3}}{_ROAD}(?-u:\b)": rf"(?=\d){_STREET}{_ROAD}\b",
}


def without_contacts(texts: pl.Series) -> pl.Series:
    """Replace e-mail addresses, phone numbers and street addresses by REMOVED."""
    for suspect, pattern in _CONTACTS.items():
        texts = change_where(texts, suspect, partial(_removed, pattern))
    return texts


def preview(sample: pl.DataFrame, columns: Mapping[str, str] | None) -> pl.DataFrame:
    """A file's first rows, fit for a screen. With `columns`, just those, and the users aliased."""
    headers = [header for header in (columns or {}).values() if header] or sample.columns
    rows = sample.head(4)[list(dict.fromkeys(headers))]
    shown = pl.DataFrame([without_contacts(plain_text(cells)) for cells in rows])
    if columns and (user := columns.get("user")):
        return shown.with_columns(pl.format("Reader {}", rows[user].rank("dense")).alias(user))
    return shown


def _removed(pattern: str, texts: pl.Series) -> pl.Series:
    contact = regex.compile(pattern, regex.VERBOSE)
    return pl.Series([contact.sub(REMOVED, text) for text in texts])
