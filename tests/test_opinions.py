"""The reader, on sentences that it was not trained on."""

import numpy as np
import pytest
import torch

from whyrec.core.opinions.clauses import clause_of
from whyrec.core.opinions.counts import TopicCount
from whyrec.core.opinions.inference import WINDOW_TOKENS
from whyrec.core.opinions.int8 import quantize
from whyrec.core.opinions.merging import head_of
from whyrec.core.opinions.models import ADAPTER, encoder_folder
from whyrec.core.opinions.network import Encoder
from whyrec.core.opinions.reader import embed, read_texts
from whyrec.core.opinions.spans import Marked


def sides(text):
    return {(opinion.aspect, opinion.side) for opinion in read_texts([text])[0]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wonderful handle, terrible lid.", {("handle", 1), ("lid", -1)}),
        ("The spout is not good at all.", {("spout", -1)}),
        ("The porter was rude but the terrace was lovely.", {("porter", -1), ("terrace", 1)}),
        ("The soundtrack is superb and the menus are clunky.", {("soundtrack", 1), ("menus", -1)}),
        ("Highly recommended!", {("", 1)}),
        ("We drove there on a Tuesday.", set()),
    ],
)
def test_each_opinion_has_its_own_aspect_and_side(text, expected):
    assert sides(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I wish the kettle had a better spout.",
        "We were expecting a lovely terrace.",
        "The pubs nearby are excellent.",
    ],
)
def test_a_wish_an_expectation_or_another_thing_is_not_praise(text):
    assert all(side < 0 for _, side in sides(text))


def test_a_long_review_is_read_to_its_end_even_with_no_full_stop():
    rambling = "then we walked to the station and " * (WINDOW_TOKENS // 7 + 1)
    assert ("terrace", 1) in sides(rambling + "the terrace was lovely")


def test_words_are_verbatim_whatever_the_text_holds():
    texts = ["", " \n", "😀", "\u200b", "Café 😀 “très” chic: the CRÈME BRÛLÉE was delicious!"]
    *empty, (*_, opinion) = read_texts(texts)
    assert empty == [[]] * 4
    assert opinion.opinion == "delicious"
    assert opinion.aspect.endswith("BRÛLÉE")


def test_a_text_is_read_the_same_among_others():
    texts = ["The strap is sturdy.", "Awful zip, and the lining tore within a week of light use."]
    assert read_texts(texts) == [read_texts([text])[0] for text in texts]


def test_a_clause_leaves_out_the_other_opinions():
    sentence = "Sadly the lid is poor, but the handle is great for pouring."
    lid, handle = Marked((10, 13), (17, 21), -1, True), Marked((31, 37), (41, 46), 1, True)
    assert clause_of(sentence, lid, [lid, handle]) == "Sadly the lid is poor"
    assert clause_of(sentence, handle, [lid, handle]) == "the handle is great for pouring."


def test_the_encoder_equals_that_of_transformers_and_int8_stays_close():
    from transformers import BertModel

    tokens = torch.tensor([[101, 1996, 11876, 2003, 6659, 102], [101, 2307, 102, 0, 0, 0]])
    mask = tokens > 0
    encoder = Encoder(encoder_folder()).eval()
    with torch.inference_mode():
        expected = BertModel.from_pretrained(encoder_folder())(tokens, mask).last_hidden_state[mask]
        torch.testing.assert_close(encoder(tokens, mask)[mask], expected, atol=1e-4, rtol=0)
        quantize(encoder)
        assert torch.cosine_similarity(encoder(tokens, mask)[mask], expected).min() > 0.97


def test_vectors_have_unit_length_and_follow_meaning():
    vectors = embed(["the staff were friendly", "the battery died", "kind employees"])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[2] > vectors[0] @ vectors[1] + 0.2
    assert embed([]).shape == (0, vectors.shape[1])


def test_the_adapter_is_small():
    assert ADAPTER.stat().st_size < 3_000_000


@pytest.mark.parametrize(
    ("aspect", "head"),
    [
        ("Sound quality", "sound"),
        ("quality of the zip", "zip"),
        ("view of the bay", "view"),
        ("hotel's front desk", "front desk"),
        ("food at", "food"),
        ("late check in", "check in"),
        ("w", ""),
    ],
)
def test_an_aspect_has_a_main_word(aspect, head):
    assert head_of(aspect) == head


def test_a_count_says_what_was_counted():
    assert str(TopicCount("staff", 41, 3, 44)) == (
        "Of 44 reviewers who judge the staff, 41 praise them and 3 complain."
    )
    assert str(TopicCount("glass", 1, 3, 3)) == (
        "Of 3 reviewers who judge the glass, 1 praises it and 3 complain (1 does both)."
    )
    assert str(TopicCount("lid", 0, 1, 1)) == "The one reviewer who judges the lid complains."
