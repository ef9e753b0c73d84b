"""Model-written sentences to train on, in the layout of the labelled reviews."""

import random
import re
import tomllib
from pathlib import Path

MATERIAL = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
COMPLAINT_SHARE = 0.55
DEGREES = ["very ", "really ", "so ", "quite ", "extremely ", "pretty ", "just ", "absolutely "]
FAULT_DEGREES = ["a bit ", "too ", "rather ", "somewhat ", "a little ", "way too "]
NEGATIONS = ["not ", "not very ", "not at all ", "never ", "not that ", "not exactly "]


def practice_sentence(rng: random.Random) -> dict:
    """One of the frames in `practice_sentences.toml`, filled at random."""

    def pick(words: str) -> str:
        return rng.choice(words.split(", "))

    def about(slot: str, form: str) -> str:
        side = sides[slot]
        if form in ("does", "feel"):
            if form == "feel":
                return pick(MATERIAL["likes" if side > 0 else "dislikes"])
            source = rng.choice([groups[slot], groups[slot], MATERIAL])
            return pick(source["pleases" if side > 0 else "annoys"])
        source = rng.choice([groups[slot], groups[slot], MATERIAL])
        if form == "not":
            return rng.choice(NEGATIONS) + pick(source["bad" if side > 0 else "good"])
        degree = rng.choice(DEGREES + FAULT_DEGREES * (side < 0)) * (rng.random() < 0.25)
        return degree + pick(source["good" if side > 0 else "bad"])

    kind = rng.choice(list(MATERIAL["kinds"].values()) + [MATERIAL["kinds"]["story"]])
    groups = {slot: rng.choice(kind) for slot in "abc"} | {"it": MATERIAL, "name": MATERIAL}
    sides = {slot: -1 if rng.random() < COMPLAINT_SHARE else 1 for slot in groups}
    words = {slot: pick(groups[slot]["aspects"]) for slot in "abc"}
    words |= {"it": pick(MATERIAL["products"]), "name": pick(MATERIAL["names"])}
    family = rng.choices(["frames", "complaints", "praises"], [88, 9, 3])[0]
    if family != "frames":
        sides["a"] = 1 if family == "praises" else -1
    unmarked = {slot.upper(): word for slot, word in words.items()} | {
        "is": rng.choice(["is", "was", "was", "is", "were", "are", "felt", "seemed"]),
        "A_GOOD": pick(groups["a"]["good"]),
        "A_BAD": pick(groups["a"]["bad"]),
        "GOOD": pick(MATERIAL["good"]),
        "BAD": pick(MATERIAL["bad"]),
        "OTHER": pick(MATERIAL["others"]),
    }

    text = rng.choice(MATERIAL["openings"].split("|")) * (rng.random() < 0.2)
    aspects: dict[str, list] = {slot: [] for slot in groups}
    opinions = []
    for index, part in enumerate(re.split(r"[{}]", rng.choice(MATERIAL[family]))):
        if index % 2 == 0 or part in unmarked:
            text += unmarked[part] if index % 2 else part
            continue
        slot, _, form = ("a", "", part) if part.startswith("=") else part.partition("_")
        if form in ("", "twin"):
            word = pick(groups[slot]["aspects"]) if form else words[slot]
            aspects[slot].append([len(text), len(text) + len(word)])
        else:
            word = form[1:] if form.startswith("=") else about(slot, form)
            opinions.append((slot, [len(text), len(text) + len(word)]))
        text += word
    return {
        "text": text,
        "opinions": [
            {"aspect": aspect, "opinion": span, "side": sides[slot], "is_noun": slot != "name"}
            for slot, span in opinions
            for aspect in aspects[slot]
        ],
    }


def written_sentences() -> list[dict]:
    """The lines of `written_sentences.txt`, whose head explains their marks."""
    lines = Path(__file__).with_name("written_sentences.txt").read_text(encoding="utf-8")
    return [_parse(line) for line in lines.splitlines() if line and not line.startswith("#")]


def with_other_aspect(review: dict, rng: random.Random) -> dict:
    """The review with one aspect's words replaced, so that only the context can give it away."""
    spans = [label["aspect"] for label in review["opinions"] if label["is_noun"]]
    if not spans:
        return review
    start, end = rng.choice(spans)
    group = rng.choice(rng.choice(list(MATERIAL["kinds"].values())))
    word = rng.choice(group["aspects"].split(", "))

    def moved(span: list[int] | None) -> list[int] | None:
        return span and [place + (len(word) - end + start) * (place >= end) for place in span]

    return {
        "text": review["text"][:start] + word + review["text"][end:],
        "opinions": [
            label | {"aspect": moved(label["aspect"]), "opinion": moved(label["opinion"])}
            for label in review["opinions"]
        ],
    }


def _parse(line: str) -> dict:
    text, aspects, opinions = "", [], []
    for part in re.split(r"(\[.*?\]|<.*?>)", line):
        mark, numbers, words = re.fullmatch(
            r"(\[\*?|<[+-]|)(?:(?<=[+-])(\d+) )?(.*?)[]>]?", part
        ).groups()
        span = [len(text), len(text) + len(words)]
        if mark.startswith("["):
            aspects.append((span, mark == "["))
        elif mark:
            opinions.append((span, int(f"{mark[1]}1"), numbers))
        text += words
    labels = []
    for span, side, numbers in opinions:
        if numbers is None and aspects:
            about = [min(aspects, key=lambda aspect: _distance(text, aspect[0], span))]
        else:
            about = [aspects[int(n) - 1] if int(n) else (None, False) for n in numbers or "0"]
        labels += [
            {"aspect": aspect, "opinion": span, "side": side, "is_noun": is_noun}
            for aspect, is_noun in about
        ]
    return {"text": text, "opinions": labels}


def _distance(text: str, aspect: list[int], opinion: list[int]) -> tuple:
    """An opinion is about the aspect right after it, or else about the last one before it."""
    if aspect[0] < opinion[0]:
        return 1, opinion[0] - aspect[0]
    is_attached = not re.search(r",|\b(?:and|but|with)\b", text[opinion[1] : aspect[0]])
    return 0 if is_attached else 2, aspect[0]
