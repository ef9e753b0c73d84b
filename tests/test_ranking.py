import tracemalloc

import numpy as np
from made_reviews import made_dataset, with_held_out_changed

from whyrec.core.data.library import load_dataset
from whyrec.core.ratings import ranking
from whyrec.core.ratings.ranking import history_of, load_ranker


def checkerboard():
    """Even users own even items and odd users odd ones, but for the item of their own number."""
    cells = [(u, i) for u in range(20) for i in range(20) if u % 2 == i % 2 and u != i]
    return made_dataset([{"user": f"u{u}", "item": f"i{i}"} for u, i in cells])


def test_it_finds_the_cell_withheld_from_a_checkerboard():
    histories = [{f"i{i}": 1.0 for i in range(u % 2, 20, 2) if i != u} for u in range(20)]
    lists = list(load_ranker(checkerboard()).rank(histories, 3))
    assert [items[0] for items in lists] == [f"i{u}" for u in range(20)]


def test_a_list_has_no_repeat_and_nothing_known_however_long():
    (items,) = load_ranker(checkerboard()).rank([{"i0": 1.0, "i1": -0.5, "gone": 1.0}], 100)
    assert sorted(items) == sorted(f"i{i}" for i in range(2, 20))


def test_a_new_reader_is_led_away_from_what_they_dislike():
    history = history_of({"i0": 1, "i1": 5}, bought=False)
    ranker = load_ranker(checkerboard())
    (items,) = ranker.rank([history], 9)
    assert all(int(item[1:]) % 2 for item in items)
    assert set(ranker.leads([history] * 9, items)) == {"i1"}


def test_similar_wording_links_items_that_share_no_reviewer():
    texts = {"a": "dragon wizard", "b": "engine piston", "c": "piston oil", "d": "wizard spell"}
    ranker = load_ranker(made_dataset([{"item": i, "text": text} for i, text in texts.items()]))
    assert list(ranker.rank([{"a": 1.0}, {"b": 1.0}], 1)) == [["d"], ["c"]]


def test_an_empty_history_gets_what_most_people_like():
    rows = [{"item": "loved"}] * 8 + [{"item": "hated", "rating": 1}] * 10 + [{"item": "rare"}]
    assert next(load_ranker(made_dataset(rows)).rank([{}], 1)) == ["loved"]


def test_held_out_rows_change_no_list():
    demo = load_dataset("demo")
    histories = [{item: 1.0} for item in demo.titles.index]
    changed = load_ranker(with_held_out_changed(demo).held_out())
    assert list(load_ranker(demo.held_out()).rank(histories, 10)) == list(
        changed.rank(histories, 10)
    )


def test_memory_stays_bounded_with_100_000_items(monkeypatch):
    monkeypatch.setattr(ranking, "ITEMS_COMPARED", 50)
    load_ranker(checkerboard())  # imports are not the ranker's memory
    dataset = made_dataset([{"user": f"u{n // 5}", "item": f"i{n}"} for n in range(100_000)])
    tracemalloc.start()
    lists = list(load_ranker(dataset).rank([{f"i{n}": 1.0} for n in np.arange(200) * 5], 4))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(lists[7]) == {"i36", "i37", "i38", "i39"}
    assert peak < 100e6
