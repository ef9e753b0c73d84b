"""DeepCoNN learns, and nothing held out reaches what must not know it."""

import numpy as np
import pytest
import torch
from planted import planted_dataset, planted_reviews, tiny_spec

import whyrec
from whyrec.core.data.demo import simulate
from whyrec.core.ratings.deepconn import WORD_SIZE, Documents, Tower, Windows
from whyrec.core.study.protocols import documents, inner_splits, predicted_ratings, source_texts
from whyrec.core.study.texts import HUMAN, Source, scored_rows


def test_the_tower_equals_a_convolution_with_max_over_time_and_so_does_its_gradient():
    torch.manual_seed(0)
    texts, sides = ["a b c d e", "f", "c c g a"], np.array([[0, 2], [1, -1], [-1, -1]])
    windows, tower = Windows(Documents(texts, sides, sides, list("abcdefg"))), Tower()
    words = torch.randn(9, WORD_SIZE, requires_grad=True)
    ours = tower.pooled(words, *windows.of(sides))

    def plain(*reviews):
        convolved = [tower.convolution(words[[0, *ids, 0]].T) for ids in reviews]
        return (torch.cat(convolved, dim=1).amax(dim=1) + tower.bias).relu()

    expected = torch.stack([plain([2, 3, 4, 5, 6], [4, 4, 8, 2]), plain([7])])
    torch.testing.assert_close(ours[:2], expected, atol=1e-5, rtol=1e-5)
    assert not ours[2].any()
    gradients = [torch.autograd.grad(result.sum(), words)[0] for result in (ours, expected)]
    torch.testing.assert_close(*gradients, atol=1e-5, rtol=1e-5)


def test_deepconn_learns_the_demo_and_only_leaked_labels_make_canned_phrases_win():
    dataset = whyrec.prepare(simulate(8000, 3000, 60).reviews, "sparse-shop")
    rows = scored_rows(dataset)
    truth = rows["rating"][inner_splits(len(rows)) == "test"].to_numpy()

    def error(name, protocol):
        predicted = predicted_ratings(dataset, Source(name, name), protocol, 0)
        return np.sqrt(np.mean((predicted - truth) ** 2))

    assert error("human", "published") < 0.75 * error("mean", "published")
    assert error("canned", "published") < 0.5 * error("mean", "published")
    assert error("canned", "fair") > 0.95 * error("predictor", "fair")


@pytest.mark.parametrize("name", ["human", "concat-word", "shuffled", "canned"])
def test_changing_held_out_rows_changes_no_model_prediction_or_fair_document(name):
    original = planted_dataset()
    rows = scored_rows(original)
    held_out = inner_splits(len(rows)) != "train"
    reviews = planted_reviews()
    altered = reviews["review_id"].isin(rows["review_id"][held_out])
    reviews.loc[altered, ["rating", "helpful_votes", "text"]] = [3, 5, "Zebra zebra zebra zebra."]
    seen = []
    for dataset in (original, whyrec.prepare(reviews, "altered")):
        run = whyrec.train(dataset, tiny_spec("concat-word", epochs=3))
        source = HUMAN if name == "human" else Source(name, "concat-word", run.id)
        made = documents(scored_rows(dataset), *source_texts(dataset, source, "fair"), "fair")
        stars = predicted_ratings(dataset, Source("predictor", "predictor"), "fair", 0)
        model = [(run.entry.folder / f).read_bytes() for f in ("weights.safetensors", "model.json")]
        sides = made.user.tolist(), made.item.tolist()
        seen.append((model, stars.tolist(), made.texts, made.vocabulary, sides))
    assert altered.sum() > 20
    assert seen[0] == seen[1]


def test_a_pairs_own_human_text_is_in_its_documents_only_under_published():
    rows = scored_rows(whyrec.load_dataset("demo"))
    texts = rows["review_id"].tolist()
    for protocol, own in (("published", texts), ("fair", None)):
        made = documents(rows, own, texts, protocol)
        for side in (made.user, made.item):
            has_own = [
                texts[n] in [made.texts[i] for i in row if i >= 0] for n, row in enumerate(side)
            ]
            assert set(has_own) == {protocol == "published"}
