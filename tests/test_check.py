import pytest
import torch
from made_reviews import made_dataset, with_held_out_changed

from whyrec.core.opinions import check as checking
from whyrec.core.opinions.check import Checked, check, check_sentences
from whyrec.core.opinions.deberta import PairClassifier
from whyrec.core.opinions.entailment import ENTAILMENT, entailment
from whyrec.core.training.downloads import Pinned

CABLE = [
    {"text": "The cable broke after a week.", "rating": 1, "date": "2020-05-01"},
    {"text": "The plugs are sturdy, but the case is awful.", "rating": 3},
    {"text": "It does not fit my amp. The strap is too short for a tall player.", "rating": 2},
    {"text": "I hope the switch lasts. It holds 6 picks."},
    {"text": "My old pedal was quiet. The display is bright."},
    {"text": "The colour is lovely.", "split": "test"},
    {"text": "The tuner is accurate.", "item": "another"},
]
CLAIMS = {
    "The cable broke.": "r0",
    "the cable is not durable .": "r0",
    "The plugs are solid.": "r1",
    "The case is terrible.": "r1",
    "It doesn't fit my amp.": "r2",
    "The cable lasts.": None,
    "The case is sturdy.": None,
    "The plugs are sturdy, and the case is great.": None,
    "It fits my amp.": None,
    "The strap is too long for a tall player.": None,
    "The switch lasts.": None,
    "It holds 12 picks.": None,
    "This pedal is quiet.": None,
    "The tuner is accurate.": None,
    "I have a lot of display.": None,
    "He loves the plugs.": None,
    "The plugs and the display are flimsy.": None,
    "The plugs are": None,
    "...": None,
}


@pytest.fixture(scope="module")
def cable():
    return made_dataset(CABLE)


def backers(checked):
    return [one.backing and one.backing.review_id for one in checked]


def test_a_review_must_say_the_same_thing_about_the_same_item(cable):
    checked = check_sentences(cable, [("it", claim, "") for claim in CLAIMS])
    assert dict(zip(CLAIMS, backers(checked), strict=True)) == CLAIMS


def test_each_sentence_gets_its_own_verdict_with_the_reviews_words(cable):
    quote, paraphrase, false = check(
        cable, "it", "It holds 6 picks. The cable broke. It fits my amp."
    )
    assert (quote.is_quote, paraphrase.is_quote, false.is_quote) == (True, False, False)
    assert paraphrase.evidence == (paraphrase.backing,)
    assert (paraphrase.backing.text, paraphrase.backing.date) == (CABLE[0]["text"], "2020-05-01")
    assert false == Checked("It fits my amp.", is_disputed=false.is_disputed)
    assert check(cable, "it", "") == []
    assert backers(check(cable, "unknown", "The cable broke.")) == [None]


def test_two_reviews_can_back_a_sentence_between_them(cable):
    (checked,) = check(cable, "it", "The display is bright and the plugs are sturdy.")
    assert {quote.review_id for quote in checked.evidence} == {"r1", "r4"}


def test_a_readers_own_review_is_no_evidence_for_them(cable):
    text = "The cable broke after a week. The cable broke."
    assert backers(check(cable, "it", text, user="u0")) == [None, None]
    assert backers(check(cable, "it", text, user="u1")) == ["r0", "r0"]


def test_measurements_see_only_train(cable):
    assert backers(check(cable, "it", "The colour is lovely.")) == ["r5"]
    assert backers(check(cable.held_out(), "it", "The colour is lovely.")) == [None]
    text = "The plot is a wonderful secret. The plugs are solid."
    changed = with_held_out_changed(cable).held_out()
    assert check(changed, "it", text) == check(cable.held_out(), "it", text)


def test_it_says_when_more_reviewers_disagree():
    texts = ["The lid is great.", "The lid is terrible.", "The lid is awful.", "The lid is flimsy."]
    dataset = made_dataset([{"text": text} for text in texts])
    few, many = check(dataset, "it", "The lid is good. The lid is bad.")
    assert few.backing and many.backing
    assert (few.is_disputed, many.is_disputed) == (True, False)


def test_the_one_backing_is_found_among_many_sentences():
    rows = [{"text": f"We stayed {n} nights and the pool was warm."} for n in range(60)]
    dataset = made_dataset([*rows, {"text": "Our mattress was lumpy and uncomfortable."}])
    assert backers(check(dataset, "it", "The mattress is uncomfortable.")) == ["r60"]


def test_without_a_model_or_in_another_language_nothing_is_checked(cable, monkeypatch):
    german = made_dataset([{"text": "Das Kabel hält nicht lange."}], english=False)
    other = check(german, "it", "Das Kabel hält nicht lange. Das Kabel hält lange.")
    monkeypatch.setattr(checking, "CHECK_MODELS", (Pinned("nobody/nothing", "0" * 40, 1),))
    missing = check(cable, "it", "The cable broke after a week. The cable broke.")
    for checked in (other, missing):
        assert backers(checked) == ["r0", None]
        assert not any(one.is_checked for one in checked)


def test_a_pairs_chance_does_not_depend_on_its_batch_and_an_overlong_one_has_none():
    pair = ("The bed is soft and wide.", "The bed is comfortable.")
    longer = ("The bed is soft and wide, we found.", "The bed is comfortable.")
    overlong = ("The bed is soft" + ", very soft" * 60 + ", they lied.", "The bed is soft.")
    together = entailment([longer, pair, overlong])
    assert together[1:] == [pytest.approx(entailment([pair])[0], abs=0.02), 0]


def test_the_network_equals_that_of_transformers():
    transformers = pytest.importorskip("transformers")
    folder = ENTAILMENT.folder
    tokens = torch.tensor([[1, *range(300, 426), 2], [1, 279, 2643, 2, 279, 2, *[0] * 122]])
    reference = transformers.AutoModelForSequenceClassification.from_pretrained(folder).float()
    with torch.inference_mode():
        logits = reference(tokens, attention_mask=tokens > 0).logits
        own = PairClassifier(folder)(tokens, tokens > 0)
    torch.testing.assert_close(own, logits[:, 0] - logits[:, 1], atol=1e-3, rtol=0)
