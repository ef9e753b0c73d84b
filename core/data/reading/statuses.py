"""Which reviews a shop's moderation does not show."""

import polars as pl

from .headers import HIDDEN_FLAGS, SHOWN_FLAGS, STATUSES, is_named, mentions

_SHOWN = r"^(ok|(auto)?(published|approved)|publish|accepted|live|visible|active|public|online)$"
_HIDDEN = (
    r"spam|^(reject|unpublish|notpublish|unapprove|notapprove|disapprove|declin|denied|refus|hidden"
    r"|pending|awaiting|waiting|(on)?hold$|(in|under)(review|moderation)|draft|(post)?trash|delet"
    r"|remov|archiv|flagged|reported|blocked|inactive|disabled|offline|fake|abgelehnt|ausstehend"
    r"|unveröffentlicht|rejeté|enattente|nonpublié|rechazad|pendiente|rifiutat|отклон)"
)
_YES, _NO = r"^(1|true|t|yes|y|ja|oui|sí|si|wahr|vrai)$", r"^(0|false|f|no|n|nein|non|falsch|faux)$"
_OTHER_STATUSES = "order|payment|ship|deliver|fulfil|reply|respon|ticket|product|account|invit"


def is_unpublished(cells: pl.Series) -> pl.Series:
    """The column's name says what its "yes" and "no" mean. An unknown word hides nothing."""
    written = cells.unique()
    words = _words(written)
    hidden = words.str.contains(_HIDDEN) & ~words.str.contains("^not?spam")
    if is_named(HIDDEN_FLAGS, cells.name):
        hidden |= words.str.contains(_YES)
    else:
        hidden |= words.str.contains(_NO if is_named(SHOWN_FLAGS, cells.name) else "^(0|false)$")
    return cells.is_in(written.filter(hidden).implode())


def is_status(cells: pl.Series) -> bool:
    """Whether a column of a file's first rows tells shown reviews from others."""
    if is_named(f"{SHOWN_FLAGS}|{HIDDEN_FLAGS}", cells.name):
        return cells.n_unique() <= 10  # "Published" may be a date.
    if mentions(_OTHER_STATUSES, cells.name) or cells.n_unique() > 10:
        return False
    words = _words(cells.unique())
    if is_named(STATUSES, cells.name):
        # A code that is 0 for every review does not say that none is shown.
        return not words.is_in(["0", "false", ""]).all()
    return words.str.contains(_SHOWN).any() and words.str.contains(_HIDDEN).any()


def _words(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().str.replace_all(r"\.0$|[\W_]", "")
