"""Labelled practice sentences, drawn afresh for each epoch from `practice_sentences.toml`."""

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
    """A text and its opinions, in the layout of the labelled reviews."""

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
