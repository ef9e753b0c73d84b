"""Text to token ids and back, by word or by character."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import regex

from ...text import UNSPACED, cased_tokens, plain_marks, word_tokens

END, UNKNOWN = 0, 1
RARE_BELOW = 16
MAX_TOKENS = {"word": 100, "char": 500}
_CHARACTERS = 100

_NO_SPACE = regex.compile(
    rf"""\ (?=[.,!?;:%)\]。，！？、]|(?:[-/']|[{UNSPACED}])(?:\ |$))
    | (?<=[(\[$\#/'\-。，！？、{UNSPACED}])\ | (?<=\d\ [.,:])\ (?=\d)""",
    regex.VERBOSE,
)
_QUOTED = regex.compile(r'" ([^"]*?) ?"')
_SENTENCE_START = regex.compile(r"""(?:^|(?<!\.)[.!?]"? )["(]?\K\p{Ll}|\bi\b""")


def restored(spaced_tokens: str) -> str:
    """Give space-separated tokens their usual spacing and capitals."""
    text = _QUOTED.sub(r'"\1"', _NO_SPACE.sub("", spaced_tokens))
    return _SENTENCE_START.sub(lambda found: found[0].upper(), text)


def split(text: str, unit: str) -> Sequence[str]:
    return word_tokens(text) if unit == "word" else " ".join(plain_marks(text).split())


@dataclass(frozen=True)
class Vocabulary:
    """Tokens in their usual spelling, most frequent first, after END and UNKNOWN."""

    unit: str
    spellings: list[str]
    # Ids from here on are rare words, which perplexity counts as one token with UNKNOWN.
    first_rare: int

    @classmethod
    def of_words(cls, texts: Iterable[str], min_count: int, extra_words: int) -> "Vocabulary":
        written = Counter(chain.from_iterable(map(_marked_tokens, texts)))
        counts: Counter[str] = Counter()
        spelling: dict[str, str] = {}
        for (token, opens), count in written.most_common():
            counts[token.lower()] += count
            # A capital that opens a sentence says nothing about the word.
            if not opens:
                spelling.setdefault(token.lower(), token)
        kept = [
            word
            for rank, word in enumerate(_by_frequency(counts))
            if counts[word] >= min_count or (rank < extra_words and counts[word] > 1)
        ]
        common = sum(counts[word] >= RARE_BELOW for word in kept)
        return cls("word", ["", "", *(spelling.get(word, word) for word in kept)], 2 + common)

    @classmethod
    def of_characters(cls, texts: Iterable[str]) -> "Vocabulary":
        """The paper's 100 characters, and any other frequent one, as large alphabets need."""
        counts = Counter(chain.from_iterable(split(text, "char") for text in texts))
        kept = [
            character
            for rank, character in enumerate(_by_frequency(counts))
            if rank < _CHARACTERS - 2 or (character.isalpha() and counts[character] >= RARE_BELOW)
        ]
        return cls("char", ["", "", *kept], 2 + len(kept))

    def __len__(self) -> int:
        return len(self.spellings)

    @property
    def max_tokens(self) -> int:
        return MAX_TOKENS[self.unit]

    @cached_property
    def ids(self) -> dict[str, int]:
        fold = str.lower if self.unit == "word" else str
        return {fold(token): n for n, token in enumerate(self.spellings) if token}

    def encode(self, text: str) -> list[int]:
        """The text's ids, followed by END."""
        ids = self.ids
        return [*(ids.get(t, UNKNOWN) for t in split(text, self.unit)[: self.max_tokens]), END]

    def decode(self, ids: Iterable[int]) -> str:
        tokens = [self.spellings[n] for n in ids if n > UNKNOWN]
        return restored(" ".join(tokens)) if self.unit == "word" else "".join(tokens).strip()


def _marked_tokens(text: str) -> list[tuple[str, bool]]:
    """Each token, and whether it opens a sentence."""
    return [(token, before in ".!?") for before, token in pairwise([".", *cased_tokens(text)])]


def _by_frequency(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda token: (-counts[token], token))
