"""Measures against their reference implementations, or against values worked out by hand."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import textstat
from hypothesis import example, given, strategies as st
from nltk.translate.bleu_score import corpus_bleu
from rouge_score.rouge_scorer import RougeScorer
from scipy import stats
from textblob import TextBlob

import whyrec
from whyrec.core.metrics import backing, estimates
from whyrec.core.metrics.bertscore import BERTSCORE_MODEL, bertscore
from whyrec.core.metrics.bleu import bleu, bleu_counts
from whyrec.core.metrics.catalog import MEASURES
from whyrec.core.metrics.foresight import foresight_counts
from whyrec.core.metrics.readability import readability
from whyrec.core.metrics.rouge import rouge
from whyrec.core.metrics.tone import polarity
from whyrec.core.opinions.check import why_unchecked
from whyrec.core.text import word_tokens

PIECES = ["I", "don't", "DON'T", "it’s", "'", "unbelievably", "e.g.", "3.5", "naïve", "-", "a-b"]
PIECES += ["好", "_", "!", "...", "?", " ", " ", " ", "\n", "the", "harbour", "hmm", "İ"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)
FEATURES = {"kettle": "lid", "guitar": "neck", "tent": "zipper", "phone": "battery"}


@pytest.fixture(scope="module")
def demo():
    return whyrec.load_dataset("demo")


def scored(dataset, texts, **options):
    table = dataset.test[["review_id"]].assign(text=texts)
    return whyrec.score(dataset, table, **options).scores.set_index("metric")


def small_shop(name, train, test):
    """Each is a list of (item, text), by readers who wrote nothing else."""
    rows = [(*one, split) for split, own in (("train", train), ("test", test)) for one in own]
    reviews = pd.DataFrame(rows, columns=["item", "text", "split"])
    return whyrec.prepare(reviews.assign(rating=5, user=reviews.index.map("u{}".format)), name)


def test_bleu_equals_nltk(demo):
    references = demo.test["text"].head(200).tolist()
    texts = ["", "Fine", *demo.train["text"].head(198)]
    sums = bleu_counts(texts, references).sum(axis=0)[None]
    tokens = [[word_tokens(one)] for one in references], list(map(word_tokens, texts))
    assert bleu(sums)[0] == pytest.approx(100 * corpus_bleu(*tokens))
    assert bleu(sums, 1)[0] == pytest.approx(100 * corpus_bleu(*tokens, weights=[1]))


@given(TEXTS, TEXTS)
@example("the lid is the best lid I know", "I know the best is the lid")
def test_rouge_equals_rouge_score(text, reference):
    expected = RougeScorer(["rouge1", "rouge2", "rougeL"]).score(reference, text)
    assert rouge(text, reference) == pytest.approx([one.fmeasure for one in expected.values()])


@pytest.mark.skipif(not BERTSCORE_MODEL.folder, reason="whyrec setup --bertscore")
def test_bertscore_equals_bert_score():
    texts = ["The lid leaks.", "A fine guitar, for the price!", ""]
    references = ["Water runs out of the top.", "A fine guitar, for the price!", "Good."]
    # From bert_score.score(texts, references, model_type="roberta-base"), version 0.3.13,
    # on transformers 5.
    assert bertscore(texts, references, BERTSCORE_MODEL.folder) == pytest.approx(
        [0.8835, 1, 0], abs=1e-4
    )


@given(TEXTS)
@example("The characters are unbelievably thin. No. I would not recommend it to anybody!")
def test_readability_equals_textstat(text):
    ours = readability([text, "Another text."]).iloc[0]
    if not textstat.lexicon_count(text):
        assert ours.isna().all()
        return
    formulas = (
        textstat.coleman_liau_index,
        textstat.flesch_reading_ease,
        textstat.smog_index,
        textstat.dale_chall_readability_score,
    )
    assert ours.tolist() == pytest.approx([formula(text) for formula in formulas])


def test_polarity_equals_textblob_and_hears_contractions(demo):
    texts = [text for text in demo.test["text"].head(100) if "n't" not in text]
    assert polarity(texts).tolist() == [TextBlob(text).sentiment.polarity for text in texts]
    assert polarity(["It isn’t good."])[0] == TextBlob("It is not good.").sentiment.polarity < 0


def test_pearson_and_wasserstein_equal_scipy_over_the_defined_rows():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 2)).round(1), columns=[*"xy"])
    table = table.assign(y=table["x"] + table["y"], x=table["x"].iloc[7:], item=table.index % 40)
    x, y = table["x"], table["y"]
    assert estimates.pearson(table, x, y).value == pytest.approx(stats.pearsonr(x[7:], y[7:])[0])
    distance = stats.wasserstein_distance(x[7:], y)
    assert estimates.wasserstein(table, x, y).value == pytest.approx(distance)
    assert np.isnan(estimates.pearson(table, y * 0 + 0.1, y).value)


def test_the_interval_of_a_mean_is_students_over_the_products_means():
    values = np.random.default_rng(1).normal(size=(12, 1)).repeat(30, axis=1)
    table = pd.DataFrame({"item": np.arange(12).repeat(30), "x": values.ravel()})
    expected = stats.ttest_1samp(values[:, 0], 0).confidence_interval()
    assert estimates.mean(table, table["x"]).interval() == pytest.approx(expected)


def test_a_share_of_none_still_has_an_interval_and_one_row_has_none():
    table = pd.DataFrame({"item": range(100), "x": False})
    exact = stats.binomtest(0, 100).proportion_ci()
    assert estimates.share(table, table["x"]).interval() == pytest.approx(exact, abs=0.001)
    assert np.isnan(estimates.share(table[:1], table["x"][:1]).interval()).all()


def test_fmr_fcr_and_div_follow_peters_definitions():
    texts = ["the lid and the neck", "a lid", "neck, lid and zipper", "nothing"]
    table = pd.DataFrame({"text": texts, "features": ["lid", "neck lid", "zipper", "battery"]})
    table["item"] = table.index
    named = [{"lid", "neck"}, {"lid"}, {"lid", "neck", "zipper"}, set()]
    shared = np.mean([len(one & other) for one, other in combinations(named, 2)])
    values = [MEASURES[name].estimate(table, table).value for name in ("fmr", "fcr", "div")]
    assert values == pytest.approx([2 / 4, 3 / 4, shared])


def test_foresight_counts_only_topics_on_which_the_reader_took_a_side():
    written = [("lid", 1), ("price", 1), ("size", -1), ("colour", 1)]
    real = [("lid", 1), ("price", -1), ("size", 1), ("size", -1), ("noise", -1)]
    assert foresight_counts(written, real) == [1, 2, 1, 3, 4]


def test_odd_texts_keep_their_rows_and_are_counted_not_zeroed():
    shop = small_shop("odd", [("a", "It is a very good one.")], [("a", "It is good.")] * 5)
    scores = scored(shop, ["", "Great", "这本书很好。", "?!", "a b c d a b c d"], checked=0)
    assert scores.loc["flesch", ["rows", "undefined"]].tolist() == [5, 2]
    assert scores.loc["tone", ["rows", "undefined"]].tolist() == [5, 1]
    assert scores.loc["loops", "value"] == 1 / 5


def test_on_topic_finds_the_item_whose_words_a_text_uses():
    reviews = [("a", "red kettle"), ("b", "blue strap")]
    shop = small_shop("topics", reviews, reviews)
    own = shop.test["text"].tolist()
    for texts, expected in ((own, 1), (own[::-1], 0), (["zzz", own[1]], 0.5)):
        assert scored(shop, texts, checked=0).loc["on_topic", "value"] == expected


def test_neither_copying_nor_blandness_is_specific_but_a_confirmed_detail_is(monkeypatch):
    monkeypatch.setattr(backing, "judge", lambda: None)
    alone = {item: f"My cousin took this {item} to Peru last spring." for item in FEATURES}
    train = [
        (item, text)
        for item, part in FEATURES.items()
        for text in (f"The {part} is excellent.", "I love it.", "I really love it.", alone[item])
    ]
    shop = small_shop("details", train, [(item, "It is fine.") for item in FEATURES])
    if why_unchecked(shop):
        pytest.skip("whyrec setup")
    items, names = shop.test["item"], ["backed", "specific", "copied"]
    found = [
        scored(shop, texts)["value"][names].tolist()
        for texts in (
            items.map(alone),
            "I love it very much indeed.",
            "It really has an excellent " + items.map(FEATURES) + ".",
        )
    ]
    assert found[:2] == [[0, 0, 1], [1, 0, 0]]
    assert found[2] == pytest.approx([1, 1, 0], abs=0.25)
    # Too short to count as copied, and still not its own witness.
    quote = scored(shop, "The " + items.map(FEATURES) + " is excellent.")
    assert quote.loc["backed", "value"] == 0
