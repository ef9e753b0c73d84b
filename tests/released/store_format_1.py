"""Writes format-1.zip. Run it with whyrec as of commit c21c4b0, in an empty folder."""

import json
import os
import shutil
import sys
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from click.testing import CliRunner

import whyrec
from whyrec.core.cli import main
from whyrec.core.networks.presets import PRESETS

os.environ["WHYREC_HOME"] = "home"
TINY = {"hidden_size": 32, "embedding_size": 32, "attribute_size": 8, "batch_size": 24}
TINY |= {"epochs": 20, "learning_rate": 0.03, "weight_decay": 0, "dropout": 0, "init_range": 0.3}


def command(line):
    return json.loads(CliRunner().invoke(main, [*line.split(), "--json"]).stdout)


random, rows = np.random.default_rng(0), []
for user, item in product(range(45), range(6)):
    stars = random.choice([1, 5])
    text = f"The {('strap', 'handle')[user % 2]} on this {('bag', 'kettle')[item % 2]} is "
    text += "great." if stars == 5 else "awful."
    rows.append((f"u{user}@example.com", f"i{item}", stars, random.integers(5), 4, text))
columns = ["user", "item", "rating", "helpful_votes", "total_votes", "text"]
pd.DataFrame(rows, columns=columns).to_csv("shop.csv", index=False)
shop = whyrec.prepare("shop.csv", "shop")
pairs = shop.test.head(8)[["user", "item", "rating"]]
texts = {}
for model, seed in (("attention-word", 0), ("concat-char", 3)):
    run = whyrec.train(shop, whyrec.RunSpec(model, seed=seed, overrides=TINY)).id
    whyrec.explain_pairs(shop, pairs, run=run)
    texts[run] = [one.text for one in whyrec.explain_pairs(shop, pairs, run=run, decoding="greedy")]
PRESETS["word", "quick"] = replace(PRESETS["word", "quick"], **TINY)  # Keeps the file small.
study = command("study shop --models concat-word,grounded --no-twins --seeds 1 --workers 1")
shop.test[["review_id"]].assign(text="The strap on this bag is great.").to_csv("peer.csv")
expected = {
    "summary": shop.summary,
    "pairs": pairs.to_dict("list"),
    "texts": texts,
    "study": study,
    "import": command("score shop peer.csv")["scores"],
}
Path("home/expected.json").write_text(json.dumps(expected))
shutil.copy("shop.csv", "home")
for lock in Path("home").rglob("*.lock"):
    lock.unlink()
shutil.make_archive(sys.argv[1], "zip", "home")
