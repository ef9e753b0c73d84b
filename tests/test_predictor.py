import numpy as np
import pytest
from made_reviews import made_dataset, with_held_out_changed

from whyrec.core.data.library import load_dataset
from whyrec.core.ratings.predictor import load_predictor


def test_it_finds_planted_user_and_item_effects():
    random = np.random.default_rng(0)
    users, items = random.normal(0, 0.5, 60), random.normal(0, 0.5, 40)
    truth = 3 + users[:, None] + items
    seen = random.random(truth.shape) < 0.5
    noisy = np.clip(truth + random.normal(0, 0.3, truth.shape), 1, 5)
    rows = [{"user": f"u{u}", "item": f"i{i}", "rating": noisy[u, i]} for u, i in np.argwhere(seen)]
    hidden = np.argwhere(~seen)
    predicted = load_predictor(made_dataset(rows)).predict(
        [f"u{u}" for u, _ in hidden], [f"i{i}" for _, i in hidden]
    )
    assert np.sqrt(np.mean((predicted - truth[~seen]) ** 2)) < 0.15


def test_ratings_that_are_pure_noise_are_not_learned():
    random = np.random.default_rng(0)
    rows = [
        {"user": f"u{u}", "item": f"i{i}", "rating": random.integers(1, 6)}
        for u in range(200)
        for i in random.choice(100, 5, replace=False)
    ]
    predictor = load_predictor(made_dataset(rows))
    assert (
        predictor.predict([f"u{n}" for n in range(100)], [f"i{n}" for n in range(100)]).std() < 0.3
    )


def test_unknown_ids_get_the_mean_and_no_pairs_get_nothing():
    predictor = load_predictor(made_dataset([{"rating": 2}, {"rating": 5}]))
    assert predictor.predict(["nobody"], ["nothing"]) == pytest.approx([3.5])
    assert predictor.predict([], []).shape == (0,)


def test_a_harsh_new_reader_is_predicted_fewer_stars():
    demo = load_dataset("demo")
    harsh, kind = (
        load_predictor(demo).new_user_effect({"book-1": stars, "book-2": stars}) for stars in (1, 5)
    )
    assert harsh < 0 < kind and harsh < kind - 0.5


def test_held_out_rows_change_no_prediction():
    demo = load_dataset("demo")
    pairs = demo.test["user"].tolist(), demo.test["item"].tolist()
    changed = load_predictor(with_held_out_changed(demo).held_out())
    assert np.array_equal(load_predictor(demo.held_out()).predict(*pairs), changed.predict(*pairs))
