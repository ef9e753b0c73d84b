"""Pairs of (premise, hypothesis, label) for the check's adapter, drawn from the files here."""

import csv
import gzip
import json
import random
import re
import tomllib
from collections import defaultdict
from pathlib import Path

from whyrec.core.opinions.entailment import FIT_TO_QUOTE, MAKES_SENSE
from whyrec.core.text import sentences, word_tokens

HERE = Path(__file__).parent
PHRASES = tomllib.loads((HERE / "phrases.toml").read_text(encoding="utf-8"))
with (HERE / "qualities.csv").open(encoding="utf-8") as file:
    QUALITIES = [
        {
            "product": row["product"],
            "subject": row["subject"],
            "says": {1: row["good"].split(";"), -1: row["bad"].split(";")},
            "shows": {1: row["shows_good"].split(";"), -1: row["shows_bad"].split(";")},
        }
        for row in csv.DictReader(file, delimiter="|")
    ]
NAMED = [quality for quality in QUALITIES if quality["subject"].startswith("the ")]
pick = random.choice


def sentence(words):
    return words[0].upper() + words[1:] + ("" if words[-1] in ".!?" else ".")


def uncapitalised(words):
    return words if re.match(r"I\b", words) else words[0].lower() + words[1:].rstrip(".")


def phrase(kind, quality=None, **parts):
    if quality:
        subject = quality["subject"]
        verb = "are" if is_plural(quality) else "is"
        parts |= {"s": subject, "n": subject.removeprefix("the "), "is": verb}
    return pick(PHRASES[kind]).format(**parts)


def is_plural(quality):
    return quality["says"][1][0].startswith("are ")


def stated(quality, side, subject=None):
    """ "The bed is soft", "the bed was very soft" or "the bed is not hard"."""
    predicate = pick(quality["says"][side])
    opposite = pick(quality["says"][-side])
    if random.random() < 0.15 and re.match(r"(is|are) (?!not|no |too)", opposite):
        predicate = opposite.replace(" ", pick([" not "] * 4 + [" far from ", " anything but "]), 1)
    elif random.random() < 0.2 and re.fullmatch(r"(is|are) \w+", predicate):
        predicate = predicate.replace(" ", pick([" very ", " really ", " quite "]))
    if random.random() < 0.2:
        predicate = re.sub("^are ", "were ", re.sub("^is ", "was ", predicate))
    return f"{subject or quality['subject']} {predicate}"


def claimed(quality, side):
    claim = stated(quality, side)
    return phrase("reports", a=claim) if random.random() < 0.1 else claim


def verdict(quality, side):
    return phrase("praises" if side > 0 else "faults", quality)


def neighbour(quality, among=QUALITIES):
    """Another quality of the same kind of product, which shares no word of praise or blame."""

    def words(one):
        return {word.split()[-1] for side in (1, -1) for word in one["says"][side]}

    others = [one for one in among if words(one).isdisjoint(words(quality))]
    return pick([one for one in others if one["product"] == quality["product"]] or others)


def other_subject(quality):
    while (other := neighbour(quality, NAMED))["subject"] == quality["subject"]:
        quality = quality | {"product": pick(NAMED)["product"]}
    return other


def shown():
    """An experience backs the quality that it shows, and no other."""
    quality, side = pick(QUALITIES), pick([1, -1])
    premise = pick(quality["shows"][side])
    if random.random() < 0.2:
        premise = phrase("asserts", a=uncapitalised(premise))
    yield premise, claimed(quality, side), 1
    wrong = pick([(quality, -side), (neighbour(quality), side), (neighbour(quality), side)])
    yield premise, claimed(*wrong), 0


def reworded():
    quality, side = pick(NAMED), pick([1, -1])
    premise = phrase("asserts", a=stated(quality, side))
    plain = phrase("praised" if side > 0 else "faulted", quality)
    other = other_subject(quality)
    yield pick(
        [
            (premise, claimed(quality, side), 1),
            (premise, verdict(quality, side), 1),
            (plain, verdict(quality, side), 1),
        ]
    )
    yield pick(
        [
            (premise, claimed(quality, -side), 0),
            (premise, stated(quality, side, other["subject"]), 0),
            (premise, verdict(other, side), 0),
            (plain, claimed(quality, side), 0),
            (plain, verdict(quality, -side), 0),
            (pick(PHRASES["likes"]).format(n=quality["product"]), claimed(quality, 1), 0),
        ]
    )


def withheld():
    """A wish, an expectation, hearsay or another product backs nothing."""
    quality, side = pick(NAMED), pick([1, 1, -1])
    predicate = pick(quality["says"][side])
    premise = pick(
        [
            phrase("withholds", a=stated(quality, side)),
            phrase("elsewhere", quality, p=predicate),
        ]
    )
    yield premise, pick([claimed, claimed, verdict])(quality, side), 0
    if random.random() < 0.4:
        turn = f"{phrase('withholds', a=stated(quality, -side))}, but here {stated(quality, side)}"
        yield turn, claimed(quality, side), 1


def joined():
    """Of two statements, each is backed, and so are both, but no quality moves between them."""
    first, sides = pick(NAMED), (pick([1, -1]), pick([1, 1, -1]))
    second = other_subject(first)
    a, b = stated(first, sides[0]), stated(second, sides[1])
    both = pick([phrase("joins", a=a, b=b), f"{sentence(a)} {sentence(b)}"])
    if random.random() < 0.25:
        both = ", ".join(
            f"{pick(one['says'][side]).split()[-1]} {one['subject'].removeprefix('the ')}"
            for one, side in zip((first, second), sides, strict=True)
        )
    (one, side), (other, other_side) = random.sample([(first, sides[0]), (second, sides[1])], 2)
    two = f"{stated(one, side)} and {stated(other, other_side)}"
    yield both, pick([claimed(one, side), verdict(one, side), two]), 1
    yield pick(
        [
            (both, stated(other, other_side, one["subject"]), 0),
            (both, pick([claimed, verdict])(one, -side), 0),
            (both, f"{stated(one, side)} and {stated(other, -other_side)}", 0),
            (stated(one, side), two, 0),
            (stated(other, other_side), two, 0),
        ]
    )


def liked():
    """Liking a thing backs that alone, of that thing alone."""
    thing, other = random.sample(PHRASES["things"], 2)
    kind, opposite = (
        random.sample(["likes", "dislikes"], 2) if pick([0, 1]) else ("likes", "dislikes")
    )
    more = pick(PHRASES["additions"])
    premise = phrase(kind, n=thing)
    yield f"{premise} {more}", pick([phrase(kind, n=thing), f"{phrase(kind, n=thing)} {more}"]), 1
    wrong = [phrase(kind, n=other), phrase(opposite, n=thing), f"{phrase(kind, n=thing)} {more}"]
    yield premise, pick(wrong), 0


def pleased():
    """A verdict on the whole backs a plain verdict, but names no quality and no other thing."""
    thing, other = random.sample(PHRASES["things"], 2)
    side = pick([1, 1, -1])
    kinds = {1: ["pleased", "pleased", "likes"], -1: ["displeased", "dislikes"]}
    verdicts = {1: "good_verdicts", -1: "bad_verdicts"}
    premise = phrase(pick(kinds[side]), n=thing)
    yield premise, phrase(verdicts[side]), 1
    wrong = [
        phrase(verdicts[-side]),
        phrase(kinds[side][-1], n=other),
        f"{phrase(verdicts[side])} {pick(PHRASES['additions'][1:])}",
        claimed(pick(NAMED), side),
    ]
    yield premise, pick(wrong), 0


def factual():
    x, y = random.sample(PHRASES[pick(["things", "names"])], 2)
    more, less = random.sample(pick(PHRASES["comparatives"]), 2)
    number, other_number = random.sample(PHRASES["numbers"], 2)
    unit, other_unit = random.sample(PHRASES["units"], 2)
    fact, amount = pick(PHRASES["facts"]), pick(PHRASES["amounts"])
    than = "the {} is {} than the {}".format
    premise, true, false = pick(
        [
            (than(x, more, y), pick([than(y, less, x), than(x, more, y)]), than(y, more, x)),
            (fact.format(x=x), fact.format(x=x), fact.format(x=y)),
            (
                amount.format(x=f"{pick(number)} {unit}"),
                amount.format(x=f"{pick(number)} {unit}"),
                amount.format(x=pick([f"{number[0]} {other_unit}", f"{other_number[0]} {unit}"])),
            ),
        ]
    )
    yield phrase("asserts", a=uncapitalised(premise)), true, 1
    yield premise, false, 0


def garbled():
    """Nonsense and fragments, which are never backed though all of their words are."""
    quality, side = pick(NAMED), pick([1, -1])
    claim = stated(quality, side)
    words = claim.split()
    subject = len(quality["subject"].split())
    broken = [
        phrase("nonsense", quality),
        phrase("nonsense", quality),
        phrase("nonsense", quality),
        " ".join(words[: subject + (words[subject] in ("is", "are", "was", "were"))]),
        " ".join(words[:2])[: -random.randint(1, 2)],
        " ".join(sorted(words, key=lambda word: word[::-1])),
        " ".join([*words, "and", *words[: pick([2, 3, None])]]),
    ]
    thing = pick(PHRASES["things"])
    whole = [
        claimed(quality, side),
        claimed(pick(QUALITIES), side),
        verdict(quality, side),
        pick(quality["shows"][side]),
        phrase("joins", a=claim, b=stated(other_subject(quality), side)),
        f"{phrase('likes', n=thing)} {pick(PHRASES['additions'])}",
        phrase(pick(["pleased", "likes", "good_verdicts"]), n=thing),
        phrase(pick(["facts", "belongings"]), x=thing),
    ]
    yield as_generated(pick(whole)), MAKES_SENSE, 1
    yield as_generated(pick(broken)), MAKES_SENSE, 0


def quoted():
    """What a shop could print as praise or as a complaint, away from its review."""
    quality, side = pick(QUALITIES), pick([1, 1, -1])
    whole = pick(PHRASES["quotes"]["praise" if side > 0 else "complaint"])
    plain = phrase("joins", a=stated(quality, side), b=stated(neighbour(quality), side))
    made = [
        stated(pick(NAMED), side) + pick(["", *PHRASES["purposes"]]),
        plain.replace(", but", " and"),
        pick(quality["shows"][side]),
    ]
    fit = pick([whole, pick(made)])
    yield fit, FIT_TO_QUOTE[side], 1
    mixed = phrase("joins", a=stated(quality, side), b=stated(neighbour(quality), -side))
    unfit = [
        phrase("leans", a=uncapitalised(fit)),
        phrase("leans", a=uncapitalised(fit)),
        f"{pick(PHRASES['headlines'])} {sentence(fit)}",
        phrase("withholds", a=stated(quality, side)),
        phrase("elsewhere", pick(NAMED), p=pick(quality["says"][side])),
        pick([mixed, pick(quality["shows"][-side])]),
    ]
    yield pick([pick(unfit), pick(PHRASES["quotes"]["unfit"]), pick(unfit)]), FIT_TO_QUOTE[side], 0


def as_generated(words):
    """A missing stop or capital must not tell the label."""
    as_tokens = " ".join(word_tokens(sentence(words)))
    return random.choices([sentence(words), sentence(words)[:-1], as_tokens], [6, 2, 2])[0]


def made_up(draws):
    claims = {shown: 36, reworded: 10, withheld: 10, joined: 9, liked: 3, pleased: 6, factual: 4}
    kinds = claims | {garbled: 13, quoted: 14}
    for kind in random.choices(list(kinds), list(kinds.values()), k=draws):
        for premise, hypothesis, label in kind():
            premise = premise if kind is garbled else sentence(premise)
            yield premise, as_generated(hypothesis) if kind in claims else hypothesis, label


def read_reviews(folder):
    paths = sorted(folder.glob("*.train.jsonl.gz"))
    lines = (line for path in paths for line in gzip.decompress(path.read_bytes()).splitlines())
    return {review["review_id"]: review for review in map(json.loads, lines)}


def real_quotes(reviews):
    with (HERE / "real_quotes.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            text = reviews[row["review_id"]]["text"][int(row["start"]) : int(row["end"])]
            yield text, FIT_TO_QUOTE[int(row["side"])], int(row["printable"])
            if row["printable"] == "1":
                yield as_generated(text), MAKES_SENSE, 1


def real_claims(reviews):
    """Claims from people's marks on real sentences: "The {aspect} is {adjective}"."""
    found = []
    for review in reviews.values():
        text, by_sentence = review["text"], defaultdict(list)
        for mark in review["opinions"]:
            if mark["aspect"] and mark["side"]:
                aspect, opinion = (text[slice(*mark[part])] for part in ("aspect", "opinion"))
                said = rf"{re.escape(aspect)} (is|are|was|were) (\w+ )?{re.escape(opinion)}"
                for part in sentences(text):
                    if (match := re.search(said, part)) and len(part.split()) < 32:
                        by_sentence[part].append((aspect.lower(), match[1], opinion, mark["side"]))
        found += [(part, *mark) for part, marks in by_sentence.items() for mark in marks]
    for premise, aspect, verb, opinion, side in found:
        plain = {1: "good", -1: "bad"}
        yield premise, f"The {aspect} {verb} {pick([opinion, plain[side]])}.", 1
        other = pick([one for one in found if one[1] not in premise and one[4] == side])
        same = pick([one for one in found if one[1] == aspect and one[4] == side])
        wrong = [
            f"The {aspect} {verb} {plain[-side]}.",
            f"The {other[1]} {other[2]} {opinion}.",
            f"The {aspect} {verb} {same[3]} and the {other[1]} {other[2]} {other[3]}.",
        ]
        yield premise, pick(wrong), 0


def rewritten():
    """The writer's free paraphrases of clauses, and the same sentences over other clauses."""
    rows = tomllib.loads((HERE.parent / "writer_examples.toml").read_text(encoding="utf-8"))
    for topic, side, clauses, written in rows["points"]:
        premise = " ".join(map(sentence, clauses))
        other = pick([row for row in rows["points"] if (row[0] == topic) != (row[1] == side)])
        yield from [(premise, written, 1), (premise, other[3], 0), (written, MAKES_SENSE, 1)]
        yield from [(written, FIT_TO_QUOTE[side], 1), (written, FIT_TO_QUOTE[-side], 0)]
    for _, stars, clauses, written in rows["verdicts"]:
        premise = " ".join(map(sentence, clauses))
        other = pick([row for row in rows["verdicts"] if abs(row[1] - stars) > 1])
        yield from [(premise, written, 1), (premise, other[3], 0)]


def unrelated(reviews, count):
    """Premises on the claim's side, or on none, that say something else."""
    real = [part for review in reviews.values() for part in sentences(review["text"])]
    real = [part for part in real if len(part.split()) < 20]
    for _ in range(count):
        quality, side, thing = pick(QUALITIES), pick([1, 1, -1]), pick(PHRASES["things"])
        other = neighbour(quality | {"product": pick(QUALITIES)["product"]})
        fact = phrase(pick(["facts", "belongings"]), x=thing)
        amount = phrase("amounts", x=f"{pick(pick(PHRASES['numbers']))} {pick(PHRASES['units'])}")
        plain = [fact, amount, phrase("likes", n=thing), stated(other, side)]
        foreign = quality["product"] in ("hotel", "restaurant", "book", "game")
        premise, claim = pick(
            [
                (pick(other["shows"][side]), claimed(quality, side)),
                (pick(other["shows"][side]), verdict(other_subject(other), side)),
                (pick(plain), claimed(quality, side)),
                (pick(real), claimed(quality, side) if foreign else phrase("facts", x=thing)),
            ]
        )
        yield sentence(premise), as_generated(claim), 0


def near_sentences(reviews, count):
    """Real sentences with their nearest in another review: what retrieval hands to the model."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    parts = sorted({part for review in reviews.values() for part in sentences(review["text"])})
    parts = [part for part in parts if 3 <= len(part.split()) <= 25]
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(parts)
    rows = random.sample([n for n, part in enumerate(parts) if len(part.split()) <= 13], count)
    nearness = (vectors[rows] @ vectors.T).toarray()
    nearness[range(count), rows] = 0
    return [(parts[near], parts[row]) for row, near in zip(rows, nearness.argmax(1), strict=True)]
