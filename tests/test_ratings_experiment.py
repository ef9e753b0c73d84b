"""DeepCoNN learns, and nothing held out reaches what must not know it."""

import numpy as np
import torch
from planted import planted_dataset, planted_reviews, tiny_spec

import whyrec
from whyrec.core.data.demo import simulate
from whyrec.core.generators.variant import Variant
from whyrec.core.ratings import deepconn
from whyrec.core.ratings.deepconn import WORD_SIZE, Documents, Tower, Windows
from whyrec.core.study.authors import Author, Generated, People, scored_rows
from whyrec.core.study.protocols import (
    author_texts,
    documents,
    inner_splits,
    predictor_stars,
    rated_pairs,
)
from whyrec.core.study.sources import CANNED, MEAN, PREDICTOR, SHUFFLED, source_of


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
    dataset = whyrec.prepare(simulate(3000, 1500, 60).reviews, "sparse-shop")

    def error(author, protocol):
        (pairs,) = rated_pairs(dataset, author, scored_rows(dataset), protocol, 0).values()
        return np.sqrt(np.mean((pairs["predicted"] - pairs["rating"]) ** 2))

    assert error(People(), "published") < 0.8 * error(Author(MEAN), "published")
    assert error(Author(CANNED), "published") < 0.5 * error(Author(MEAN), "published")
    assert error(Author(CANNED), "fair") > 0.95 * error(Author(PREDICTOR), "fair")


def test_deepconn_chooses_its_settings_on_the_validation_pairs_alone(monkeypatch):
    stars = np.random.default_rng(0).choice([1.0, 5.0], 300)
    texts, own = ["good" if one > 3 else "bad" for one in stars], np.arange(300)[:, None]
    made, splits = Documents(texts, own, own, ["good", "bad"]), inner_splits(300)
    blind, seeing = deepconn.Settings(dropout=1), deepconn.Settings()
    monkeypatch.setattr(deepconn, "MAX_EPOCHS", 8)
    for candidates in ((blind, seeing), (seeing, blind)):
        monkeypatch.setattr(deepconn, "CANDIDATES", candidates)
        hidden = np.where(splits == "test", 3, stars)
        predicted = deepconn.predict_ratings(made, {"good": 4, "bad": -4}, hidden, splits, 0)
        assert np.abs(predicted - stars[splits == "test"]).max() < 1


def test_changing_held_out_rows_changes_no_model_prediction_or_fair_document():
    original = planted_dataset()
    rows = scored_rows(original)
    held_out = inner_splits(len(rows)) != "train"
    reviews = planted_reviews()
    altered = reviews["review_id"].isin(rows["review_id"][held_out])
    reviews.loc[altered, ["rating", "helpful_votes", "text"]] = [3, 5, "Zebra zebra zebra zebra."]
    seen = []
    for dataset in (original, whyrec.prepare(reviews, "altered")):
        run, rows = whyrec.train(dataset, tiny_spec("concat-word", epochs=2)), scored_rows(dataset)
        sources = (source_of(Variant("concat-word")), SHUFFLED)
        networks = [Generated(source, "concat-word", "greedy", run.id) for source in sources]
        made = [
            documents(rows, *author_texts(dataset, author, rows, "fair"), "fair")
            for author in (People(), Author(CANNED), *networks)
        ]
        seen.append(
            [
                (run.entry.folder / "weights.safetensors").read_bytes(),
                predictor_stars(dataset, rows).tolist(),
                *(
                    (one.texts, one.vocabulary, one.user.tolist(), one.item.tolist())
                    for one in made
                ),
            ]
        )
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
