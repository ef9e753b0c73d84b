"""Whether a sentence can be read away from its review, judged by its wording alone."""

import regex

from ..text import UNSPACED, plain_marks


def _any_of(*alternatives: str) -> regex.Pattern:
    return regex.compile(rf"\b(?:{'|'.join(alternatives)})\b")


_WHOLE = regex.compile(rf"[\p{{Lu}}\p{{Lo}}¡].*(?:[^.\s!][.!]!?|[{UNSPACED}][。！]?)")
_UNTIDY = regex.compile(
    r"""[?？*_=<>\[\]{}|~^#@\\♥�] | \.\. | \s[,.] | [,.]\p{L}{2} | [:;]\S | https?: | &\w+;
    | \p{Lu}{2,}\s\p{Lu}{2,}\s\p{Lu}{2,} | \d\s?/\s?10 | \bi\b | \d%\s\p{Lu} | \+\s\p{Lu}
    | \b(?:a\san|an\sa|the\sthe)\b | \b\p{Lu}\.$
    | \p{Ll}\s(?:It|This|The|There|They|If)\s\p{Ll}  # two sentences with no stop between them
    """,
    regex.VERBOSE,
)
_LEANS_ON_OPENING = _any_of(
    "and|but|or|so|also|however|then|yet|though|plus|because|which|that|those|thus|therefore",
    "otherwise|besides|anyways?|still|instead|again|now|well|yes|yeah|no(?=,)|ok|okay|oh|sure",
    "second(?:ly)?|third(?:ly)?|first(?:ly)?|finally|lastly|next|another|other|both|either|neither",
    "(?:although|while|since|unless)(?!.*,)|their (?:biggest|main)|what follows|just one",
    "even (?:so|that)|please|(?:by|in) contrast|despite th(?:at|is)|the fact is|granted",
    "in addition|additionally|further(?:more)?|moreover|nevertheless|nonetheless|regardless",
    "on the other|for (?:example|instance|that|this reason)|in (?:fact|other words|any case|this)",
    "having said|with that|as (?:such|a result)|after (?:that|all)|at least|not to mention|same",
    "all (?:of )?(?:that|this|these)|(?:aside from|apart from|on top of) th(?:at|is)",
    "edit|update|pros?|cons?|here|such",
)
_LEANS_ELSEWHERE = _any_of(
    "the (?:former|latter|other one|others)|as (?:i )?(?:said|mentioned|stated|noted)|that said",
    "see (?:above|below)|however|though(?=[.,!])|either(?=[.!])|instead(?=[.!])|th(?:at|is) reason",
    r"(?:do|did|done|doing|does) (?:that|so|this)|just as (?!\w+ as)\w+",
    "all (?:two|three|four)|later|eventually|none ?the ?less",
    "this (?:problem|issue|part|way|point|fact|aspect)|that (?:one|problem|issue|part)|one better",
)
_NOT_ABOUT_THE_PRODUCT = _any_of(
    "review(?:s|ers?|ed|ing)?|stars?|ratings?|amazon|seller|vendor|ship(?:ping|ped|ment)|arrived",
    "deliver(?:y|ed)(?! (?:a|an|the))|thanks?|spoilers?|lol|haha|tl;dr|teacher|assign(?:ed|ment)",
    r"\w*(?:fuck|shit)\w*|bitch\w*|ass(?:hole)?|cunt|cocks?|dicks?|tits|boobs|porn\w*|retard\w*|fag\w*|nigg\w+|piss\w*|damn\w*",
)
_CAPITALISED = regex.compile(r"\s(\p{Lu}\w+)")
_PRODUCT = _any_of("the|its?|this|these|they|a (?:bit|little)")
_PERSON = _any_of("he|she|his|her|him")
_NAME = regex.compile(
    r"""\s\p{Lu}\p{Ll} | \b(?:author|writer|narrator|character|protagonist)\b | (?<!\b[Ii]t)'s\b
    | ^(?!The|This|It)\p{Lu}\p{Ll}+\s(?:is|was|has|writes|does)\b""",
    regex.VERBOSE,
)

# Wording that often, but not always, marks a poor quote, and what each costs.
_DOUBTS = (
    # The writer's own story, or another product's.
    (1.0, _any_of("bought|purchased|ordered|received|picked up|decided|got (?:this|these|it|one)")),
    (
        1.0,
        _any_of(
            "my (?:old|other|previous|last|first)|used to|before i|i(?: have|'ve)? (?:had|tried)"
        ),
    ),
    (0.6, _any_of("school|class|college|wife|husband|son|daughter|friend|gift|ago|yesterday")),
    # What someone hoped or heard, not what they found.
    (1.2, _any_of("expect(?:ed|ing)|hop(?:e|ed|ing)|heard|told|supposed|wanted|needed|looking")),
    (0.6, _any_of("thought|would have|might|maybe|perhaps|guess|probably|if|will|people|others")),
    (0.7, _any_of("also|too(?=[.!])|as well(?! as)|again|another|the other|the same|the rest")),
    (0.25, _any_of("i|my|me")),
    (0.5, regex.compile(r"^(?:i|my|we|you|some|every)\b(?!.*\b(?:this|these|it|its|they|them)\b)")),
    (0.6, _any_of("compared|comment|chose|youtube|apprehensive|skeptical|opened|whatever|tho")),
    (0.6, _any_of("owned|own|than (?:the|my|this)|(?:a|the) (?:movie|film)|imagine")),
    (0.6, regex.compile(r"^\w+ed (?:the|it|a|my|this|these)\b|\bit'?s own|\bits (?:a|an|the)\b")),
    (0.4, regex.compile(r'["(:;]| - |--')),
    (0.3, regex.compile(r"^(?:it|they|there)\b")),
)
_HEARSAY = _any_of(
    "hop(?:e|ed|ing|efully)|heard|told|supposed|wanted|looking for|wish|afraid|worried|whether",
    "(?:my|the) (?:old|other|previous|last)|used to|was expecting|thought|(?:people|others) say",
    "would (?:love|like|prefer|have|be)|thinking|in the past",
)
_VERDICT = _any_of(
    "th(?:is|ese)|book|novel|game|product|read|worst|waste|recommend|overall|ever|whole"
)
_RESERVATION = _any_of(
    r"(?:only|one|minor|main|biggest) (?:\w+ )?(?:complaint|gripe|downside|drawback|issue|problem)",
    r"i wish|(?:is|are|was|be|feels?|seems?) (?:a (?:bit|little|tad)|too|somewhat)",
)


def stands_alone(sentence: str, english: bool) -> bool:
    """Whether it is a whole, tidy sentence that needs nothing around it."""
    text = plain_marks(sentence)
    if not _WHOLE.fullmatch(text) or text.count('"') % 2 or text.count("(") != text.count(")"):
        return False
    if not english:
        return True
    lower = text.lower()
    person = _PERSON.search(lower)
    return not (
        _LEANS_ON_OPENING.match(lower)
        or _UNTIDY.search(text)
        or _LEANS_ELSEWHERE.search(lower)
        or _NOT_ABOUT_THE_PRODUCT.search(lower)
        or (person and not _NAME.search(text, endpos=person.start()))
    )


def doubt(sentence: str) -> float:
    """How much the wording suggests that the sentence is no finding about the product."""
    lower = plain_marks(sentence).lower()
    return sum(cost for cost, pattern in _DOUBTS if pattern.search(lower))


def is_reservation(sentence: str) -> bool:
    """Whether it is worded like a content customer's one complaint."""
    return bool(_RESERVATION.search(sentence.lower()))


def opens_with_product(sentence: str) -> bool:
    return bool(_PRODUCT.match(sentence.lower()))


def is_verdict(sentence: str) -> bool:
    """Whether it may judge the whole product, so that it cannot stand beside the opposite view."""
    return bool(_VERDICT.search(sentence.lower()))


def is_hearsay(sentence: str) -> bool:
    """Whether it asks, hopes, reports what others say, or is about another product."""
    return "?" in sentence or bool(_HEARSAY.search(plain_marks(sentence).lower()))


def names_in(sentence: str) -> list[str]:
    """The capitalised words after the first, in lower case."""
    return [name.lower() for name in _CAPITALISED.findall(sentence)]
