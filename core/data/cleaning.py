"""Turn reviews as web sites store them into plain text. Cleaning twice changes nothing more."""

import html
from collections.abc import Callable
from html.entities import html5

import polars as pl

_ENTITY = r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});"
# Only real tags, since people also write <sigh> and <3.
_MARKUP = (
    (r"(?i)</?(?:br|p|div|li|ul|ol|h[1-6]|blockquote)(?:\s+[\w-]+=[^<>]*)?\s*/?>", "\n"),
    (r"(?i)</?(?:a|b|i|u|em|strong|span|font|img|input)(?:\s+[\w-]+=[^<>]*)?\s*/?>", ""),
    (r"(?is)<(?:script|style)\b[^<>]*>.*?</(?:script|style)>", " "),
    (r"showReview\(\d+, ?'\w+'\);", " "),  # what scrapers leave of a "more" button
    (r"\[\[ASIN:\w+ ?(.*?)\]\]", "$1"),  # Amazon's links to products
    (r"^\s*\[\[VIDEOID:\w*\]\]\s*$", "[video]"),
    (r"\[\[VIDEOID:\w*\]\]", ""),
    (r'\\{2,}"', '"'),  # as Amazon's TSV files write a quotation mark
)
_MARKUP_START = r"[<\[\\]|'\);"
_BREAK = r"[\n\r\x0b\x0c\u0085\u2028\u2029]|_x000D_"
_REORDERING = r"\u202a-\u202e\u2066-\u2069"  # They make a terminal show text in another order.
_INVISIBLE = rf"[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u00ad\u200b\ufeff{_REORDERING}]"
_CONTROL = rf"[\p{{Cc}}\u2028\u2029{_REORDERING}]"
# UTF-8 that was once opened as Windows-1252, such as "itâ€™s".
_MISREAD = r"[ÂÃÅÐÑâð][\u0080-\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"


def plain_text(texts: pl.Series) -> pl.Series:
    """No entities, tags or control characters; single spaces; a line break for a paragraph."""
    texts = change_where(texts, _MISREAD, _decoded_again)
    texts = change_where(texts, _ENTITY, _without_entities)
    texts = change_where(texts, rf"[^ -~]|{_MARKUP_START}|_x000D_", _without_markup)
    return texts.str.replace_all("  +", " ").str.strip_chars()


def plain_ids(ids: pl.Series) -> pl.Series:
    """Ids stay as they are written, but for what is invisible around them or steers a terminal."""
    ids = ids.str.strip_chars(" \t\r\n\u00a0\u202f\u200b\u200e\u200f\ufeff\x00")
    return change_where(ids, _CONTROL, _without_controls)


def change_where(
    texts: pl.Series, pattern: str, change: Callable[[pl.Series], pl.Series]
) -> pl.Series:
    """Run a slow change on just the texts that need it."""
    rows = texts.str.contains(pattern).arg_true()
    return texts.clone().scatter(rows, change(texts.gather(rows))) if len(rows) else texts


def _without_controls(ids: pl.Series) -> pl.Series:
    # Marked and not deleted, so that two ids do not become one.
    return ids.str.replace_all(r"[\t\r\n]+", " ").str.replace_all(_CONTROL, "\ufffd")


def _decoded_again(texts: pl.Series) -> pl.Series:
    from ftfy import fix_encoding

    return pl.Series([fix_encoding(text) for text in texts])


def _without_entities(texts: pl.Series) -> pl.Series:
    for _ in range(3):  # Some sites escape twice: &amp;quot;
        found = texts.str.extract_all(_ENTITY).explode().drop_nulls().unique()
        known = [entity for entity in found if entity[1] == "#" or entity[1:] in html5]
        if not known:
            break
        texts = texts.str.replace_many(known, [html.unescape(entity) for entity in known])
    return texts


def _without_markup(texts: pl.Series) -> pl.Series:
    texts = texts.str.replace_all(_INVISIBLE, "")
    texts = change_where(texts, _MARKUP_START, _without_tags)
    texts = change_where(texts, _BREAK, lambda s: s.str.replace_all(rf"\s*(?:{_BREAK})\s*", "\n"))
    texts = texts.str.replace_all(r"[^\S\n ]", " ")
    return change_where(texts, r"[^\x00-\u02ff\u2010-\u2122]", lambda s: s.str.normalize("NFC"))


def _without_tags(texts: pl.Series) -> pl.Series:
    for pattern, replacement in _MARKUP:
        texts = texts.str.replace_all(pattern, replacement)
    return texts
