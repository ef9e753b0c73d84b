"""The networks' parts against plain reference versions."""

import re

import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from planted import TINY, planted_dataset, trained

import whyrec
from whyrec.core.generators.copying import long_runs
from whyrec.core.generators.interface import Attributes, true_attributes
from whyrec.core.generators.loading import load_generator
from whyrec.core.generators.lstm.conditions import IdTables
from whyrec.core.generators.lstm.decoding import Decoder, greedy
from whyrec.core.generators.lstm.dropout import Dropout
from whyrec.core.generators.lstm.memory import Memory, contexts
from whyrec.core.generators.lstm.model import Model
from whyrec.core.generators.lstm.optimizers import RMSPROP_DECAY, RowRMSprop
from whyrec.core.generators.lstm.presets import NetworkSettings
from whyrec.core.generators.lstm.vocabulary import END, Vocabulary, restored
from whyrec.core.generators.registry import generator_info
from whyrec.core.metrics.statistics import has_loop
from whyrec.core.metrics.tone import polarity
from whyrec.core.study.sources import NETWORKS
from whyrec.core.text import sentences, shorten, word_tokens


def untrained(name, dataset):
    torch.manual_seed(0)
    settings = NetworkSettings(16, 2, 0 if "char" in name else 12, 4, min_count=1, init_range=0.8)
    model = Model.untrained(generator_info(name).network, settings, True, dataset.train)
    model.network.eval()
    return model


@pytest.mark.parametrize("name", NETWORKS)
def test_stepwise_decoding_scores_tokens_as_training_does(name):
    dataset = planted_dataset()
    model = untrained(name, dataset)
    conditions = model.ids.encode(true_attributes(dataset, dataset.test.head(4)))
    seen = []

    def end_rows_in_turn(logits, live, written):
        seen.append(logits[-1].clone())
        return greedy(logits, live, written[:, :0]) * (live >= written.shape[1] - 1)

    written = Decoder(model.network, torch.float32).decode(conditions, end_rows_in_turn, 5)
    inputs = torch.tensor([END, *written[3, :4]])[:, None]
    expected = model.network(inputs, conditions.rows(torch.tensor([3])), torch.arange(5))
    torch.testing.assert_close(torch.stack(seen), expected, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.95])
def test_dropout_hides_its_share_of_every_column_and_keeps_the_mean(share):
    torch.manual_seed(0)
    ones = torch.ones(50_001, 4)
    dropped = Dropout(share)(ones)
    assert (dropped == 0).float().mean(dim=0).tolist() == pytest.approx([share] * 4, abs=0.01)
    assert dropped.max().item() == pytest.approx(1 / (1 - share))
    assert torch.equal(Dropout(share).eval()(ones), ones)


def test_row_rmsprop_equals_dense_rmsprop():
    torch.manual_seed(0)
    sparse, dense = torch.nn.Embedding(20, 3, sparse=True), torch.nn.Embedding(20, 3)
    dense.load_state_dict(sparse.state_dict())
    optimizers = [
        RowRMSprop([sparse.weight], 0.01, clip=1e9),
        torch.optim.RMSprop([dense.weight], 0.01, RMSPROP_DECAY),
    ]
    for rows in torch.randint(20, (30, 4)):
        for table, optimizer in zip((sparse, dense), optimizers, strict=True):
            table(rows).sin().sum().backward()
            optimizer.step()
            optimizer.zero_grad()
    torch.testing.assert_close(sparse.weight, dense.weight, atol=1e-4, rtol=1e-4)


def test_fractional_stars_mix_the_two_nearest_ratings_of_train():
    tables = IdTables([], [], [1.0, 2.0, 5.0])
    mixed = tables.encode([Attributes("", "", stars, 0) for stars in (1.25, 4.25)]).rating
    assert mixed.tolist() == [[0.75, 0.25, 0], [0, 0.25, 0.75]]


def test_perplexity_sums_the_probabilities_of_rare_words():
    dataset = whyrec.load_dataset("demo")
    model, rows = untrained("concat-word", dataset), dataset.validate.head(5)
    corpus, classes = model.corpus(dataset, rows), model.vocabulary.classes
    expected = []
    for row in range(5):
        batch = corpus.batch(np.array([row]))
        with torch.no_grad():
            distributions = model.network(batch.inputs, batch.conditions, batch.real).softmax(1)
        for distribution, target in zip(distributions.numpy(), batch.targets, strict=True):
            expected.append(distribution[classes == classes[target]].sum())
    assert model.vocabulary.first_rare < len(model.vocabulary)
    np.testing.assert_allclose(model.predictions(corpus)[0], expected, rtol=0.06)


def test_memory_gives_the_weighted_shares_of_what_came_next():
    reviews = {"user": ["a", "b", "c"], "item": "x", "rating": [5, 5, 4], "split": "train"}
    texts = ["so very good", "so very good", "so very dull"]
    dataset = whyrec.prepare(pd.DataFrame(reviews).assign(text=texts), "memory")
    vocabulary = Vocabulary.of_words(texts, 1, 0)
    recall = Memory(dataset, vocabulary).recall([Attributes("c", "x", 5, 0.5)])
    matches = recall.find(np.array([0]), contexts([vocabulary.encode(texts[0])], 5)[2:3])
    shares = matches.probabilities(np.array([vocabulary.ids["dull"]]))[0]
    np.testing.assert_allclose(shares[1:5], np.exp(-0.7) / (2 + np.exp(-0.7)))
    np.testing.assert_allclose(shares[6:], 1)
    assert matches.mixture(np.full((1, 10), 0.1), len(vocabulary)).sum() == pytest.approx(1)


def test_attention_weights_cover_each_word_and_sum_to_one(shared_home):
    for model in ("attention-word", "attention-char"):
        dataset, run = trained(model, shared_home)
        generator = load_generator(dataset, run=run)
        weights = generator.attention("The strap is great.", Attributes("u0", "i0", 5, 1))
        assert list(weights.index) == ["The", "strap", "is", "great."]
        np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-5)


def test_best_decoding_writes_whole_fresh_sentences_that_follow_the_stars():
    demo = whyrec.load_dataset("demo")
    settings = TINY | {"epochs": 3, "hidden_size": 96, "embedding_size": 96}
    run = whyrec.train(demo, whyrec.RunSpec("concat-word", overrides=settings)).id
    pairs = demo.validate.head(24)[["user", "item"]].assign(rating=[1, 5] * 12)
    texts = [one.text for one in whyrec.explain_pairs(demo, pairs, run=run)]
    others = [one.text for one in whyrec.explain_pairs(demo, pairs, run=run, draft=1)]
    assert np.corrcoef(polarity(texts), pairs["rating"])[0, 1] > 0.6
    assert len(set(texts)) == 24
    assert sum(map(str.__ne__, texts, others)) > 20
    for text, item in zip(texts, pairs["item"], strict=True):
        assert text[-1] in ".!?" and not has_loop(text)
        real = demo.train["text"][demo.train["item"] == item]
        assert long_runs([text]).isdisjoint(long_runs(real))


@pytest.mark.parametrize(
    "text",
    [
        "I paid $4.50 (too much), but it's a well-made strap!",
        'He said "no". I agree: 100% right.',
        "Très bon café. Ça va!",
        "这本书很好。",
    ],
)
def test_shown_text_gets_its_spacing_and_capitals_back(text):
    assert restored(" ".join(word_tokens(text))) == text


def test_names_keep_their_capitals():
    vocabulary = Vocabulary.of_words(["Great. My Fender is great, says Fender."], 1, 0)
    assert vocabulary.decode(vocabulary.encode("my fender is great zzz")) == "My Fender is great"


@given(st.text(st.characters(min_codepoint=32, max_codepoint=126)))
def test_tokens_of_ascii_text_are_those_of_the_stated_pattern(text):
    assert word_tokens(text) == re.findall(r"[a-z0-9]+(?:'[a-z]+)?|[^\sa-z0-9]", text.lower())


@given(st.lists(st.sampled_from(["word", "Mr.", "end.", "Next", "好。", "\n"]), max_size=150))
def test_shortening_and_splitting_lose_nothing_that_they_keep(words):
    text = " ".join(words)
    assert text.startswith(shorten(text)) and len(shorten(text).split()) <= 70
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())
