"""What every generator must do. A new one joins by being in the registry."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from planted import DETAIL, NOUNS, OPINIONS, PARTS, planted_reviews, trained

import whyrec
from whyrec.core.generators.registry import BUILT_IN

# One that must download a language model to write has tests of its own.
CASES = [
    (info.name, decoding)
    for info in BUILT_IN
    if info.needs_training or not info.downloads
    for decoding in info.decodings
    if decoding == info.decodings[0] or info.name == "attention-word"
]


@pytest.fixture(params=CASES, ids="-".join)
def write(request, shared_home):
    model, decoding = request.param
    dataset, run = trained(model, shared_home)

    def explain(user="u0", item="i0", rating=5, helpful=0.0, dataset=dataset):
        options = {"rating": rating, "helpful": helpful, "run": run, "decoding": decoding}
        return whyrec.explain(dataset, user, item, model, temperature=0.3, **options)

    return explain


def first_sentence(explanation):
    return explanation.text.partition(".")[0]


def test_the_user_steers_the_text(write):
    for user, part in enumerate(PARTS):
        assert part in first_sentence(write(user=f"u{user}"))


def test_the_item_steers_the_text(write):
    for item, noun in enumerate(NOUNS):
        assert noun in first_sentence(write(item=f"i{item}"))


def test_the_stars_steer_the_text(write):
    for stars, opinion in OPINIONS.items():
        text = write(rating=stars).text
        assert opinion in text
        assert OPINIONS[6 - stars] not in text


def test_helpfulness_steers_the_text(write):
    # A reader who found it awful, since their own praise could not be quoted to them.
    user = planted_reviews().query("item == 'i0' and rating == 1")["user"].iloc[0]
    assert DETAIL in first_sentence(write(user, helpful=1.0))
    assert DETAIL not in first_sentence(write(user, helpful=0.0))


def test_a_copy_of_the_stored_files_writes_the_same_text(write, shared_home, tmp_path, monkeypatch):
    before = write(rating=3.5, helpful=0.4)
    shutil.copytree(shared_home, tmp_path / "copy")
    monkeypatch.setenv("WHYREC_HOME", str(tmp_path / "copy"))
    copy = whyrec.load_dataset("planted")
    assert copy.home == tmp_path / "copy"
    assert write(rating=3.5, helpful=0.4, dataset=copy) == before
    # Nothing in memory answers for the copy: without its files, it cannot be opened.
    shutil.copytree(shared_home / "artifacts" / "names", tmp_path / "bare" / "artifacts" / "names")
    monkeypatch.setenv("WHYREC_HOME", str(tmp_path / "bare"))
    with pytest.raises(whyrec.InputError, match="missing"):
        whyrec.load_dataset("planted")


def test_unknown_ids_work_and_say_so(write):
    stranger = write(user="nobody")
    assert "bag" in stranger.text
    assert "unknown reader" in stranger.notes[0]
    assert "unknown product" in write(item="nothing").notes[0]


def test_ten_callers_at_once_each_get_their_own_text(write):
    pairs = [(f"u{n}", f"i{n % 9}", 1 + 4 * (n % 2)) for n in range(10)]
    with ThreadPoolExecutor(10) as pool:
        together = list(pool.map(lambda pair: write(*pair), pairs))
    assert together == [write(*pair) for pair in pairs]
