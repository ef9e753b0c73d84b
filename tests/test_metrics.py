"""Measures against their reference implementations."""

import numpy as np
import pandas as pd
import pytest
import textstat
from hypothesis import example, given, strategies as st
from nltk.translate.bleu_score import corpus_bleu
from scipy import stats
from textblob import TextBlob

import whyrec
from whyrec.core.metrics import bootstrap
from whyrec.core.metrics.bleu import bleu, bleu_counts
from whyrec.core.metrics.readability import readability
from whyrec.core.metrics.statistics import review_statistics
from whyrec.core.metrics.tone import polarity
from whyrec.core.study.scores import Scorer
from whyrec.core.text import word_tokens

PIECES = ["I", "don't", "DON'T", "it’s", "'", "unbelievably", "e.g.", "3.5", "naïve", "-", "a-b"]
PIECES += ["好", "_", "!", "...", "?", " ", " ", " ", "\n", "the", "harbour", "hmm", "İ"]


@pytest.fixture(scope="module")
def demo():
    return whyrec.load_dataset("demo")


def test_bleu_equals_nltk_also_on_a_resample(demo):
    references = demo.test["text"].head(200).tolist()
    texts = ["", "Fine", *demo.train["text"].head(198)]
    counts = bleu_counts(texts, references)
    for rows in (np.arange(200), np.random.default_rng(0).integers(200, size=200)):
        expected = corpus_bleu(
            [[word_tokens(references[n])] for n in rows], [word_tokens(texts[n]) for n in rows]
        )
        assert bleu(counts[rows].sum(axis=0)[None])[0] == pytest.approx(100 * expected)


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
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
    x, y = np.random.default_rng(0).normal(size=(2, 300)).round(1)
    y += x
    x[:7] = np.nan
    assert bootstrap.pearson(x, y).value == pytest.approx(stats.pearsonr(x[7:], y[7:]).statistic)
    assert bootstrap.wasserstein(x, y).value == pytest.approx(stats.wasserstein_distance(x[7:], y))
    assert np.isnan(bootstrap.pearson(np.full(300, 0.1), y).value)


def test_the_interval_of_a_mean_is_the_textbook_one():
    values = np.random.default_rng(1).normal(size=2000)
    expected = stats.norm.interval(0.95, values.mean(), stats.sem(values))
    assert bootstrap.mean(values).interval() == pytest.approx(expected, abs=0.006)


def test_odd_texts_keep_their_rows_and_are_counted_not_zeroed(demo):
    rows, texts = demo.test.head(5), ["", "Great", "这本书很好。", "?!", "a b c d a b c d"]
    ours = review_statistics(demo, rows, texts)
    assert ours["flesch"].isna().tolist() == [True, False, False, True, False]
    assert ours["loops"].tolist() == [False] * 4 + [True]
    human = review_statistics(demo, rows, rows["text"].tolist())
    scores = Scorer({"human": human, "ours": ours}).table().set_index(["source", "metric"])
    assert scores.loc[("ours", "flesch"), ["rows", "undefined"]].tolist() == [5, 2]
    assert scores.loc[("ours", "tone"), ["rows", "undefined"]].tolist() == [5, 1]


def test_on_topic_finds_the_item_whose_words_a_text_uses():
    reviews = pd.DataFrame({"item": ["a", "b"] * 2, "text": ["red kettle", "blue strap"] * 2})
    reviews = reviews.assign(rating=5, split=["train"] * 2 + ["test"] * 2)
    dataset = whyrec.prepare(reviews, "topics")
    for texts, expected in [
        (["kettle", "kettle"], [True, False]),
        (["zzz", "strap"], [False, True]),
    ]:
        assert review_statistics(dataset, dataset.test, texts)["on_topic"].tolist() == expected
