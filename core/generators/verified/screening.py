"""What a sentence may not say, however well the reviews back it."""

from collections import Counter
from collections.abc import Sequence

import regex

from ...data.dataset import Dataset, per_dataset
from ...opinions.counts import topic_counts
from ...opinions.tidying import is_clean, is_profane, is_tidy
from ...text import cased_tokens, sentences, word_tokens

MIN_WORDS, MAX_WORDS = 4, 24
# The writer may judge in the first person, but has no family, trip or past.
_LIFE = regex.compile(
    r"""\b(?: we | us | our | my | me | myself | he | she | him | his | her
    | I\b (?! (?:'d|'m|\s(?:am|was|cannot|can't|won't|(?:would|could|can|do|did)(?:n't)?))?
        (?:\s(?:not|never|very|quite|left|\w+ly))*
        \s(?:lov|lik|enjoy|f[io]u?nd|recommend|appreciat|expect|think|wish|disappoint|delight
            |(?:un)?impress|pleas|happy|satisf|(?:buy|get|stay|return|come)\b) )
    )\b""",
    regex.VERBOSE | regex.IGNORECASE,
)
# The model speaking of its task.
_TASK = regex.compile(r"\b(?:verdict|criticiz|prais|reviewer|reviews?\b|rating|stars?\b)|[\"():;]")
_FATE = regex.compile(
    r"\b(?:he|she|di(?:es|ed?)|dead|death|kill|murder|suicide|marri|turn(?:s|ed) out|reveal|spoil)"
    r"(?:\w{0,3})\b|\b(?:end(?:s|ing)?|twist),? (?:where|when|with|in which|is that|was that)\b",
    regex.IGNORECASE,
)
_CONCESSION = regex.compile(r"\b(?:but|though|although|however|despite|if not|yet)\b", regex.I)
# Small models reach for "hard to follow" or "easy to use" whatever they were told.
_STOCK_PHRASE = regex.compile(r"\b(hard|easy) to\b")
_STORY_TOPICS = {"story", "characters", "ending"}


def is_printable(draft: str, clauses: Sequence[str], title: str) -> bool:
    """One tidy sentence, with no life story, no stammer, and no name or number of its own."""
    words = [token for token in cased_tokens(draft) if token[0].isalnum()]
    given = {_bare(token) for text in (*clauses, title) for token in word_tokens(text)}
    repeats = Counter(word.lower()[:6] for word in words if len(word) > 3)
    return (
        MIN_WORDS <= len(words) <= MAX_WORDS
        and sentences(draft) == [draft]
        and is_clean(draft)
        and is_tidy(draft)
        and not (tells_life(draft) or _TASK.search(draft) or is_profane(draft))
        and names_in(draft) <= given
        and set(_STOCK_PHRASE.findall(draft.lower())) <= given
        and max(repeats.values(), default=1) == 1
    )


def tells_life(text: str) -> bool:
    return bool(_LIFE.search(text))


def has_concession(text: str) -> bool:
    return bool(_CONCESSION.search(text))


def names_in(text: str) -> set[str]:
    """The names and numbers after its first word, in lower case."""
    words = [token for token in cased_tokens(text) if token[0].isalnum()]
    return {_bare(word) for word in words[1:] if not word.islower()} - {"i"}


def _bare(word: str) -> str:
    return word.lower().partition("'")[0]


def gives_away(dataset: Dataset, item: str, text: str) -> bool:
    """Whether the item tells a story, and the text may say how it goes."""
    return bool(_FATE.search(text)) and _tells_story(dataset, item)


@per_dataset(256)
def _tells_story(dataset: Dataset, item: str) -> bool:
    return any(count.topic in _STORY_TOPICS for count in topic_counts(dataset, item)[:12])
