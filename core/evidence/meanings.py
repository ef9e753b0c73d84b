"""English words that reviewers use for the same thing, or for opposite things."""

from .terms import term_of

# Words that judge and say nothing else.
_VERDICTS = """good great nice nicely excellent fine well perfect perfectly awesome amazing best
    fantastic wonderful wonderfully superb terrific outstanding fabulous brilliant incredible decent
    love like enjoy happy pleased satisfied glad impressed exceptional phenomenal lovely bad badly
    poor poorly awful terrible horrible dreadful lousy worst hate dislike disappointing
    disappointment crap crappy junk garbage trash suck product item cool reasonable
    recommend flawlessly little choice exemplary"""
_ALIKE = """
    price priced cost money value buck dollar inexpensive affordable bargain deal
    expensive overpriced pricey
    sturdy solid durable rugged tough robust
    flimsy fragile wobbly
    build built made construction constructed
    break broke broken snapped
    easy easier easiest easily simple breeze
    hard harder difficult tricky
    work job function
    sound tone
    problem issue complaint trouble
    noise noisy
    comfortable comfy comfortably
    cable cord
    display screen readout
    big bigger large larger huge
    small smaller tiny compact
    long longer forever
    fast faster quick quickly
    heavy heavier
    light lighter lightweight
    thin thinner
    thick thicker
    bright brighter
    case housing enclosure casing
    mic mike microphone
    buy bought purchase ordered
    hold held
    keep kept stay
    story plot storyline narrative
    writing written prose
    book novel
    boring dull tedious bored
    funny hilarious humor humour witty
    gripping riveting engrossing compelling captivating
    fun entertaining enjoyable
    beautiful gorgeous stunning
    music soundtrack ost
    graphics visuals art artwork
    bug buggy glitch glitchy
"""
_OPPOSITE = """easy/hard big/small long/short heavy/light loud/quiet fast/slow thick/thin
    tight/loose high/low bright/dark soft/stiff wide/narrow sturdy/flimsy better/worse more/less
    new/old warm/cold wet/dry"""
# "Reduces noise" shares a word with "makes noise" and says the opposite.
_REMOVING = "reduce eliminate prevent stop remove avoid less rid lack free fix rarely seldom"

_FIRST_OF_LINE = {
    term_of(word): term_of(line.split()[0]) for line in _ALIKE.splitlines() for word in line.split()
} | {term_of(word): "" for word in _VERDICTS.split()}
_PAIRS = [[term_of(word) for word in pair.split("/")] for pair in _OPPOSITE.split()]
REMOVING = frozenset(map(term_of, _REMOVING.split()))
OPPOSITES = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1]) if one and other}


def meaning_of(word: str) -> str:
    """One term for all the words that mean the same, and nothing for filler or a bare verdict."""
    term = term_of(word)
    return _FIRST_OF_LINE.get(term, term)


# Words that a paraphrase often drops.
VAGUE = frozenset(map(meaning_of, ("make", "time", "enough", "piece", "feel")))
