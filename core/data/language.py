"""Whether reviews are in English, which some measures need."""

import re
from collections.abc import Sequence

# Frequent in English reviews, and rare in those of other languages.
_ENGLISH = frozenset(
    "the and it its this that these of to for with from but not very my you your they he she we "  # noqa: SIM905
    "is are were be been have has had would does did at if or what when than there all "
    "one just really too much well good great bad poor love loved like nice best works book "
    "excellent terrible awful perfect amazing recommend".split()
)


def is_english(texts: Sequence[str]) -> bool:
    """True if most texts are. About a third of English words are on the list; elsewhere, few."""
    worded = [words for text in texts if (words := re.findall(r"[^\W\d]+", text[:500].lower()))]
    english = sum(sum(word in _ENGLISH for word in words) > 0.17 * len(words) for words in worded)
    return 2 * english >= len(worded)
