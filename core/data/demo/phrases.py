"""What the made-up shop's readers say. {hero}, {place} and {genre} come from the book."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Opinion:
    """Ways to praise, or to fault, one aspect of a book."""

    adjectives: tuple[str, ...]
    reasons: tuple[str, ...]  # follow "The plot is clever, "
    examples: tuple[str, ...]  # whole sentences about one book


PRAISE = {
    "plot": Opinion(
        ("clever", "gripping", "original", "exciting"),
        (
            "with twists that I never saw coming",
            "and every small clue pays off later",
            "with a fresh surprise in every chapter",
        ),
        (
            "The plot takes a brilliant turn when {hero} reaches the {place}.",
            "I loved how the plot ties the secret of the {place} to everything else.",
        ),
    ),
    "characters": Opinion(
        ("believable", "lovable", "memorable", "charming"),
        (
            "and they soon feel like old friends",
            "with hopes and fears that ring true",
            "and even the minor ones have real depth",
        ),
        (
            "The characters are wonderful, and I would follow {hero} anywhere.",
            "I cared about all the characters, and about {hero} most of all.",
        ),
    ),
    "ending": Opinion(
        ("satisfying", "moving", "perfect", "powerful"),
        (
            "and it ties up every loose thread",
            "with a last page that made me cry happy tears",
            "and it stayed with me for days",
        ),
        (
            "The ending at the {place} is a wonderful reward for the journey.",
            "I loved the ending, which gives {hero} a beautiful farewell.",
        ),
    ),
    "prose": Opinion(
        ("beautiful", "elegant", "graceful", "clear"),
        (
            "with lines that I wanted to read aloud",
            "and not a word is wasted",
            "with a lovely image on every page",
        ),
        (
            "The prose is at its lovely best when {hero} remembers the {place}.",
            "I loved the prose, which gives {hero} a warm and honest voice.",
        ),
    ),
    "pace": Opinion(
        ("brisk", "lively", "thrilling", "well judged"),
        (
            "and the chapters simply fly by",
            "with short chapters that kept me turning pages",
            "and the middle never drags",
        ),
        (
            "The pace is excellent from the moment {hero} arrives at the {place}.",
            "I loved the pace, which never gives {hero} a moment to rest.",
        ),
    ),
    "dialogue": Opinion(
        ("witty", "natural", "sharp", "funny"),
        (
            "with banter that made me laugh out loud",
            "and everyone has a voice of their own",
            "with jokes that land every time",
        ),
        (
            "The dialogue sparkles, and {hero} gets all the best lines.",
            "I loved the dialogue, above all the great quarrel at the {place}.",
        ),
    ),
    "setting": Opinion(
        ("vivid", "fascinating", "rich", "convincing"),
        (
            "with details that you can almost touch",
            "and I felt as if I lived there",
            "with a wonderful sense of time and place",
        ),
        (
            "The setting is so vivid that I could draw a map of the {place}.",
            "I loved the setting, and I wish I could visit the {place} with {hero}.",
        ),
    ),
}

FAULT = {
    "plot": Opinion(
        ("predictable", "confusing", "silly", "thin"),
        (
            "with twists that I guessed by chapter two",
            "and it leans on one coincidence after another",
            "with holes that nobody bothers to explain",
        ),
        (
            "The plot falls apart badly once {hero} reaches the {place}.",
            "I hated how the plot forgets the secret of the {place} halfway through.",
        ),
    ),
    "characters": Opinion(
        ("flat", "annoying", "shallow", "forgettable"),
        (
            "and I kept mixing them up",
            "with motives that make no sense",
            "and none of them learns a thing",
        ),
        (
            "The characters are dull, and {hero} is the worst of them.",
            "I did not care about the characters, not even {hero}.",
        ),
    ),
    "ending": Opinion(
        ("rushed", "disappointing", "abrupt", "weak"),
        (
            "and it leaves too many questions unanswered",
            "with a last page that made me feel cheated",
            "and it seems to belong to another book",
        ),
        (
            "The ending at the {place} is a poor reward for the journey.",
            "I hated the ending, which abandons {hero} without a word.",
        ),
    ),
    "prose": Opinion(
        ("clumsy", "awkward", "repetitive", "bland"),
        (
            "with sentences that I had to read twice",
            "and it badly needs an editor",
            "with a tired phrase on every page",
        ),
        (
            "The prose is at its clumsy worst when {hero} remembers the {place}.",
            "I did not like the prose, which makes {hero} sound like a manual.",
        ),
    ),
    "pace": Opinion(
        ("slow", "sluggish", "uneven", "tedious"),
        (
            "and nothing happens for a hundred pages",
            "with long chapters that sent me to sleep",
            "and the middle drags terribly",
        ),
        (
            "The pace drops to a boring crawl when {hero} arrives at the {place}.",
            "I did not enjoy the pace, which leaves {hero} waiting for whole chapters.",
        ),
    ),
    "dialogue": Opinion(
        ("wooden", "stiff", "forced", "dull"),
        (
            "with speeches that nobody would ever make",
            "and everyone sounds exactly the same",
            "with jokes that fall flat every time",
        ),
        (
            "The dialogue is awful, and {hero} gets all the worst lines.",
            "I hated the dialogue, above all the endless quarrel at the {place}.",
        ),
    ),
    "setting": Opinion(
        ("vague", "lifeless", "generic", "dreary"),
        (
            "with details that feel copied from a brochure",
            "and I could never picture where we were",
            "with no sense of time or place",
        ),
        (
            "The setting is so vague that the {place} could be anywhere.",
            "I did not believe in the setting, and the {place} feels like cardboard.",
        ),
    ),
}
