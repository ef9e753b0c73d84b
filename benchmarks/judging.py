"""A blind judgement of `verified` against its rivals. The question is in judging_question.txt.

python benchmarks/judging.py write FOLDER NAME... [--rows 100] [--rivals grounded,pretrained,asked]
python benchmarks/judging.py ask FOLDER --endpoint URL --model NAME
python benchmarks/judging.py score FOLDER

`write` makes cases.jsonl, which has no labels, and key.jsonl, which a judge must not see. `ask`
has a server fill answers.jsonl. Any other judge can write that file: one answer a line, in order.
"""

import argparse
import json
import random
import time
from collections import Counter
from pathlib import Path

import pandas as pd
import torch

import whyrec
from whyrec.core.data.lookup import nearest_reviews, values_by
from whyrec.core.generators.causal.half import halve_weights
from whyrec.core.generators.causal.language_model import LanguageModel
from whyrec.core.generators.copying import LEAST_WORDS, copied_from
from whyrec.core.generators.interface import true_attributes
from whyrec.core.generators.loading import load_generator
from whyrec.core.generators.verified.drafting import Sampling
from whyrec.core.generators.verified.endpoint import Endpoint
from whyrec.core.generators.verified.presets import WRITER
from whyrec.core.opinions.reader import read_texts
from whyrec.core.text import sentences, shorten, word_tokens

QUESTION = Path(__file__).with_name("judging_question.txt").read_text()
REVIEWS_GIVEN, NEAREST_SHOWN = 4, 2


def chosen_rows(dataset, options) -> pd.DataFrame:
    """`test` rows of a few random products, as evenly over the stars as they allow."""
    sizes = dataset.train["item"].value_counts().drop(options.skip, errors="ignore")
    items = sizes[sizes.between(5, options.most_reviews)].index
    rows = dataset.test[dataset.test["item"].isin(items)].sample(frac=1, random_state=0)
    rows = rows.assign(star=rows["rating"].round()).drop_duplicates(["item", "star"])
    if options.products:
        # Those with most levels of stars, so that few products give an even spread.
        levels = rows["item"].value_counts(sort=False).sort_values(ascending=False, kind="stable")
        rows = rows[rows["item"].isin(levels.index[: options.products])]
    rows = rows.assign(turn=rows.groupby("star").cumcount())
    return rows.sort_values("turn", kind="stable").head(options.rows)


def simply_asked(model, dataset, requests) -> list[str]:
    """The same model, untuned, given the reviews that are nearest in stars."""
    prompts = []
    for one in requests:
        reviews = nearest_reviews(dataset, one.item, one.rating, REVIEWS_GIVEN)["text"]
        listed = "\n".join(f"- {shorten(text)}" for text in reviews)
        order = (
            f"Write a {one.rating:.0f}-star review in three sentences, using only these reviews."
        )
        chat = [{"role": "user", "content": f"Reviews of a product:\n{listed}\n\n{order}"}]
        text = model.tokenizer.apply_chat_template(chat, tokenize=False, add_generation_prompt=True)
        prompts.append(model.tokenizer.encode(text, add_special_tokens=False))
    texts = []
    for first in range(0, len(prompts), 8):
        ids, mask = model.padded(prompts[first : first + 8])
        written = model.network.generate(ids, attention_mask=mask, max_new_tokens=72)
        texts += [model.decode(row) for row in written[:, ids.shape[1] :].tolist()]
    # It is not blamed for a sentence that the limit cut off.
    return [" ".join(s for s in sentences(text) if s[-1] in '.!?"') for text in texts]


def shown_evidence(dataset, item: str, texts: list[str]) -> list[str]:
    """The review sentences nearest to each sentence of any text, by TF-IDF and not by the check."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    real = sorted({s for text in values_by(dataset, "item", item, "text") for s in sentences(text)})
    claims = [part for text in texts for s in sentences(text) for part in s.split(", but ")]
    if not claims:
        return []
    words = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), sublinear_tf=True)
    index = words.fit_transform(real)
    nearest = (-(words.transform(claims) @ index.T).toarray()).argsort(axis=1)[:, :NEAREST_SHOWN]
    return [real[row] for row in sorted(set(nearest.ravel()))]


def frames(text: str) -> set[str]:
    """Its sentences, each with a blank for every aspect and opinion: "the _ is _ and _ ."."""
    found = set()
    for sentence, opinions in zip(sentences(text), read_texts(sentences(text)), strict=True):
        letters = list(sentence)
        for start, end in (span for o in opinions for span in (o.aspect_span, o.opinion_span)):
            letters[start:end] = [" " if c == " " else "_" for c in sentence[start:end]]
        tokens = word_tokens("".join(letters))
        pairs = zip(["", *tokens], tokens, strict=False)
        found.add(" ".join(token for before, token in pairs if (before, token) != ("_", "_")))
    return found


def write(options) -> None:
    options.folder.mkdir(exist_ok=True)
    shuffler, cases = random.SystemRandom(), []
    if "asked" in options.rivals:
        plain = LanguageModel.load(WRITER.download(), torch.device("cpu"))
        halve_weights(plain.network)
    for name in options.names:
        dataset = whyrec.load_dataset(name).held_out()
        requests = true_attributes(dataset, chosen_rows(dataset, options))
        texts = {}
        for system in ["verified", *options.rivals]:
            started = time.process_time()
            if system == "asked":
                texts[system] = simply_asked(plain, dataset, requests)
            else:
                texts[system] = [
                    one.text for one in load_generator(dataset, system).write(requests)
                ]
            print(f"{name}, {system}: {time.process_time() - started:.0f} CPU seconds", flush=True)
        for row, request in enumerate(requests):
            systems = [system for system in texts if texts[system][row]]
            shuffler.shuffle(systems)
            shown = {label: texts[s][row] for label, s in zip("ABCDE", systems, strict=False)}
            case = {
                "product": dataset.titles[request.item],
                "reviews": shown_evidence(dataset, request.item, list(shown.values())),
                "texts": shown,
            }
            given = values_by(dataset, "item", request.item, "rating")
            key = {
                "data": name,
                "item": request.item,
                "stars": request.rating,
                "is_near": any(abs(stars - request.rating) <= 1 for stars in given),
                "systems": {s: measured(dataset, request.item, texts[s][row]) for s in texts},
                "labels": dict(zip(systems, shown, strict=True)),
            }
            cases.append((case, key))
    shuffler.shuffle(cases)
    for name, part in zip(("cases", "key"), zip(*cases, strict=True), strict=True):
        save(options.folder / f"{name}.jsonl", part)


def measured(dataset, item: str, text: str) -> dict:
    parts = sentences(text.replace("“", "").replace("”", ""))
    long = [part for part in parts if len(part.split()) >= LEAST_WORDS]
    copied = sum(bool(copied_from(dataset, "item", item, part)) for part in long)
    counts = {"sentences": len(parts), "long": len(long), "copied": copied}
    return {"text": text, **counts, "frames": sorted(frames(" ".join(parts)))}


def ask(options) -> None:
    asked = [
        ([{"role": "user", "content": f"{QUESTION}\n{json.dumps(case)}"}], Sampling(0, 0))
        for case in load(options.folder / "cases.jsonl")
    ]
    replies = Endpoint(options.endpoint, options.model, 300).answers(asked, tokens=400)
    answers = [json.loads(reply[reply.index("{") : reply.rindex("}") + 1]) for reply in replies]
    save(options.folder / "answers.jsonl", answers)


def score(options) -> None:
    """An empty text is unfit, misses the stars and ranks last."""
    keys, answers = (load(options.folder / f"{name}.jsonl") for name in ("key", "answers"))
    empty = {"fit": False, "false": 0, "stars": -9, "rank": 99}
    rows = pd.DataFrame(
        {"case": n, "system": system, "asked": key["stars"], "is_near": key["is_near"]}
        | facts
        | (answer[key["labels"][system]] if facts["text"] else empty)
        for n, (key, answer) in enumerate(zip(keys, answers, strict=True))
        for system, facts in key["systems"].items()
    )
    ranks = rows.pivot(index="case", columns="system", values="rank")
    for system, own in rows.groupby("system"):
        near = own[own["is_near"]]
        frame, uses = Counter(own["frames"].explode().dropna()).most_common(1)[0]
        print(f"{system}: {len(own)} rows, {(own['text'] == '').sum()} with no text")
        print(f"  fit to print: {own['fit'].sum()} of {len(own)}")
        print(f"  true: {(own['sentences'] - own['false']).sum()} of {own['sentences'].sum()}")
        print(f"  copied: {own['copied'].sum()} of {own['long'].sum()}")
        print(f"  commonest frame: {uses} of {len(own)} ({frame})")
        within = ((near["stars"] - near["asked"]).abs() <= 1).sum()
        print(f"  stars within one: {within} of {len(near)}")
        if system != "verified":
            print(
                f"  verified preferred: {(ranks['verified'] < ranks[system]).sum()} of {len(own)}"
            )


def save(path: Path, records) -> None:
    path.write_text("".join(f"{json.dumps(one, ensure_ascii=False)}\n" for one in records), "utf-8")


def load(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=["write", "ask", "score"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--rows", type=int, default=100, help="for each data set")
    parser.add_argument("--products", type=int, help="at most, for each data set")
    parser.add_argument("--most-reviews", type=int, default=10**9, help="that a product may have")
    parser.add_argument("--skip", nargs="*", default=[], help="products that were used in tuning")
    parser.add_argument("--rivals", type=lambda names: names.split(","), default="grounded,asked")
    parser.add_argument("--endpoint")
    parser.add_argument("--model")
    arguments = parser.parse_args()
    {"write": write, "ask": ask, "score": score}[arguments.step](arguments)
