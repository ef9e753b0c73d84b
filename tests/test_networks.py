"""The networks' parts against plain reference versions."""

import re

import numpy as np
import pytest
import torch
from hypothesis import given, strategies as st
from made_reviews import made_dataset
from planted import planted_dataset, planted_reviews, tiny_spec, trained

import whyrec
from whyrec.core.generators.interface import Attributes, true_attributes
from whyrec.core.generators.loading import load_generator
from whyrec.core.generators.lstm.conditions import IdTables
from whyrec.core.generators.lstm.decoding import Decoder, greedy, sampling
from whyrec.core.generators.lstm.dropout import Dropout
from whyrec.core.generators.lstm.model import Model
from whyrec.core.generators.lstm.optimizers import RMSPROP_DECAY, RowRMSprop
from whyrec.core.generators.lstm.presets import NetworkSettings
from whyrec.core.generators.lstm.selection import NOTHING_FITS, select
from whyrec.core.generators.lstm.vocabulary import END, UNKNOWN, Vocabulary, restored
from whyrec.core.generators.registry import NETWORKS, generator_info
from whyrec.core.text import sentences, shorten, word_tokens
from whyrec.core.training.downloads import Pinned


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
    corpus = model.corpus(rows["text"].tolist(), true_attributes(dataset, rows))
    classes = np.arange(len(model.vocabulary))
    classes[model.vocabulary.first_rare :] = UNKNOWN
    expected = np.zeros(5)
    for row in range(5):
        batch = corpus.batch(np.array([row]))
        with torch.no_grad():
            distributions = model.network(batch.inputs, batch.conditions, batch.real).softmax(1)
        for distribution, target in zip(distributions.numpy(), batch.targets, strict=True):
            expected[row] -= np.log(distribution[classes == classes[target]].sum())
    assert model.vocabulary.first_rare < len(model.vocabulary)
    np.testing.assert_allclose(model.negative_log_likelihood(corpus)[0], expected, rtol=0.01)


def test_sampling_draws_from_the_softmax_at_the_temperature():
    logits, rows = torch.tensor([0.0, 9.0, 1.0, 2.0]), 20_000
    draws, live = torch.linspace(0, 0.99999, rows)[:, None].repeat(1, 2), torch.arange(rows)
    for temperature in (0.5, 1.0, 2.0):
        strategy = sampling(draws, torch.full((rows,), temperature))
        tokens = strategy(logits.repeat(rows, 1), live, torch.zeros(rows, 1))
        expected = (
            (logits / temperature).index_fill(0, torch.tensor(UNKNOWN), -torch.inf).softmax(0)
        )
        torch.testing.assert_close(tokens.bincount() / rows, expected, atol=1e-3, rtol=0)


def test_requests_that_are_written_once_each_get_their_own_text():
    dataset = planted_dataset()
    model = untrained("concat-word", dataset)
    users = ["u1", "new", "u0", "newer", "u1"]
    requests = [Attributes(user, "i0", stars, 0.5) for user in users for stars in (5, 1)]
    decoder = Decoder(model.network, torch.float32)
    alone = [model.write_greedily(decoder, [request])[0] for request in requests]
    assert model.write_greedily(decoder, requests) == alone and len(set(alone)) > 2


def test_a_model_file_holds_no_user_id(empty_home):
    reviews = planted_reviews()
    dataset = whyrec.prepare(reviews.assign(user=reviews["user"] + "@example.com"), "mail")
    run = whyrec.train(dataset, tiny_spec("concat-word", epochs=1))
    assert not any(b"example.com" in path.read_bytes() for path in run.entry.folder.iterdir())


def test_attention_weights_cover_each_word_and_sum_to_one(shared_home):
    for model in ("attention-word", "attention-char"):
        dataset, run = trained(model, shared_home)
        generator = load_generator(dataset, run=run)
        weights = generator.attention("The strap is great.", Attributes("u0", "i0", 5, 1))
        assert list(weights.index) == ["The", "strap", "is", "great."]
        np.testing.assert_allclose(weights.sum(axis=1), 1, atol=1e-5)


def test_best_keeps_the_new_sentences_that_fit_the_stars_and_are_backed():
    said = [
        "The handle is very comfortable to hold.",
        "The lid is terrible and leaks all the time.",
        "The spout is excellent and pours well.",
    ]
    dataset = made_dataset([{"text": text} for text in said * 2])
    model = untrained("concat-word", dataset)
    drafts = [
        "The handle is comfortable. The lid is terrible. The battery is excellent.",
        f"{said[2]} I have a lot of resolution. The handle is",
    ]

    def selected(stars, drafts=drafts):
        return select(dataset, model, drafts, Attributes("new", "it", stars, 1.0))

    assert selected(5).text == "The handle is comfortable."
    assert selected(1).text == "The lid is terrible."
    assert selected(3).text == "The handle is comfortable. The lid is terrible."
    assert [one.is_quote for one in selected(5, said[2:]).sentences] == [True]
    assert selected(1, said[2:]).notes == (NOTHING_FITS,)


def test_without_the_reader_best_is_sample(shared_home, monkeypatch):
    dataset, run = trained("concat-word", shared_home)
    monkeypatch.setattr(Pinned, "folder", None)
    best, sample = (
        whyrec.explain(dataset, "u0", "i0", run=run, decoding=decoding, temperature=2)
        for decoding in ("best", "sample")
    )
    assert best.text == sample.text and "whyrec setup" in best.notes[0]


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
