import pytest
from made_reviews import made_dataset, with_held_out_changed

from whyrec.core.generators.interface import Attributes
from whyrec.core.generators.quotes.grounded import GroundedGenerator
from whyrec.core.opinions import check as checking
from whyrec.core.opinions.check import check
from whyrec.core.opinions.tidying import trimmed
from whyrec.core.training.downloads import Pinned

PRAISE = [
    "The staff were friendly and helpful throughout our stay.",
    "The location is perfect for exploring the old town.",
    "Our room was clean and very spacious.",
    "The bed was wonderfully comfortable.",
    "The pool is beautiful and warm.",
    "Breakfast was delicious.",
]
COMPLAINTS = ["The wifi was painfully slow.", "The carpet was dirty and stained."]
UNFIT = [
    "Maria at the front desk was wonderful.",
    "The view was fucking amazing.",
    "However, the gym was great too.",
    "The restaurant across the street is excellent.",
    "The lobby is lovely, but the bathroom was filthy.",
    "I wish the shower had been good.",
]


@pytest.fixture(scope="module")
def hotel():
    meals = ("tasty", "excellent", "delicious")
    return made_dataset(
        [{"text": text} for text in PRAISE + UNFIT]
        + [{"text": text, "rating": 1} for text in COMPLAINTS]
        + [{"text": "The garden is a lovely, peaceful place.", "split": "test"}]
        + [{"text": f"The breakfast was {m}.", "user": "eater", "item": m} for m in meals]
    )


def write(dataset, rating=5, item="it", user="", helpful=0.5, draft=0, max_words=None):
    request = Attributes(user, item, rating, helpful, max_words)
    return GroundedGenerator(dataset).write([request], draft=draft)[0]


def quoted(written):
    return [quote.text for quote in written.quotes]


def ever_quoted(dataset, rating, **options):
    return {text for n in range(6) for text in quoted(write(dataset, rating, draft=n, **options))}


def test_stars_steer_the_side_and_unfit_sentences_are_never_quoted(hotel):
    assert ever_quoted(hotel.held_out(), 5) == set(PRAISE)
    assert ever_quoted(hotel, 1) == set(COMPLAINTS)
    middling = set(quoted(write(hotel.held_out(), 3)))
    assert middling & set(PRAISE) and middling & set(COMPLAINTS)


def test_each_quote_names_its_review_and_the_check_finds_it_again(hotel):
    written, texts = write(hotel), hotel.reviews.set_index("review_id")["text"]
    assert written.text == " ".join(texts[quote.review_id] for quote in written.quotes) != ""
    assert tuple(one.backing for one in check(hotel, "it", written.text)) == written.quotes


def test_a_reason_is_praise_within_its_words(hotel):
    for rating, max_words in ((3.2, 45), (5, 12), (5, 9)):
        written = write(hotel.held_out(), rating, max_words=max_words)
        assert set(quoted(written)) <= set(PRAISE)
        assert 0 < len(written.text.split()) <= max_words


def test_a_reason_leaves_out_praise_that_most_reviewers_dispute():
    against = [f"The bed was {word}." for word in ("terrible", "awful", "uncomfortable")]
    dataset = made_dataset([{"text": text} for text in [PRAISE[0], PRAISE[3], *against]])
    assert quoted(write(dataset, max_words=45)) == [PRAISE[0]]


def test_a_reader_hears_first_of_their_own_interest(hotel):
    assert quoted(write(hotel, user="eater"))[0] == PRAISE[-1]
    assert PRAISE[-1] not in quoted(write(hotel))


def test_a_readers_own_review_is_not_quoted_back(hotel):
    assert ever_quoted(hotel.held_out(), 5, user="u0") == set(PRAISE[1:])


def test_a_draft_repeats_and_the_next_one_differs(hotel):
    first, second = (write(hotel, draft=draft) for draft in (0, 1))
    assert first == write(made_dataset(hotel.reviews.to_dict("records")))
    assert set(first.quotes).isdisjoint(second.quotes)


def test_held_out_rows_change_no_text(hotel):
    changed = with_held_out_changed(hotel).held_out()
    assert ever_quoted(changed, 5) == ever_quoted(hotel.held_out(), 5) != ever_quoted(hotel, 5)


TWINS = ["The strap is very comfortable.", "The strap is really comfortable."]


def test_helpfulness_picks_reviews_with_matching_votes():
    texts = dict(zip((0.1, 0.9), TWINS, strict=True))
    dataset = made_dataset([{"text": text, "helpful_ratio": r} for r, text in texts.items()])
    for ratio, text in texts.items():
        assert quoted(write(dataset, helpful=ratio)) == [text]


@pytest.mark.parametrize("dates", [("2015-01-01", "2020-01-01"), ("2020-01-01", "2015-01-01")])
def test_the_recent_review_is_preferred_and_its_date_is_kept(dates):
    dataset = made_dataset([{"text": t, "date": d} for t, d in zip(TWINS, dates, strict=True)])
    assert [quote.date for quote in write(dataset).quotes] == ["2020-01-01"]


def test_low_stars_quote_no_praise_and_the_notes_are_true():
    rows = [{"text": text} for text in PRAISE[:3]]
    written = write(made_dataset(rows), 1)
    assert written.text == ""
    assert "No reviewer gave this product about 1" in written.notes[0]
    assert "no complaint" in written.notes[1]
    dataset = made_dataset([*rows, {"text": COMPLAINTS[0], "rating": 1, "split": "test"}])
    assert (quoted(write(dataset, 1)), write(dataset, 1).notes) == (COMPLAINTS[:1], ())
    assert "no reviews" in write(dataset, item="unknown").notes[0]


@pytest.mark.parametrize("lead", ["- ", "+", "2) ", "✔ ", "<BR>", "Great stay in Rome ", ""])
def test_list_marks_and_glued_headlines_are_cut(lead):
    assert trimmed(lead + PRAISE[0]) == PRAISE[0]


def test_a_trimmed_sentence_is_still_known_as_a_quote():
    dataset = made_dataset([{"text": f"Five nights in Rome {PRAISE[0]}"}])
    assert write(dataset).text == PRAISE[0]
    assert check(dataset, "it", PRAISE[0])[0].is_quote


@pytest.mark.parametrize(
    "texts",
    [
        ("Der Gurt ist weich und hält.", "Der Gurt ist ganz okay.", "Die Schnalle war kaputt."),
        ("这条背带非常柔软舒服。", "这条背带一般般。", "扣子用了一天就坏掉。"),
    ],
)
def test_other_languages_follow_the_stars(texts):
    rows = [{"text": text, "rating": rating} for text, rating in zip(texts, (5, 3, 1), strict=True)]
    dataset = made_dataset(rows, english=False)
    assert tuple(quoted(write(dataset, rating))[0] for rating in (5, 3, 1)) == texts


def test_without_the_models_quotes_follow_the_stars_under_another_key(monkeypatch):
    dataset = made_dataset([{"text": PRAISE[0], "rating": 1}, {"text": COMPLAINTS[0]}])
    key, read = GroundedGenerator(dataset).key, write(dataset).text
    monkeypatch.setattr(checking, "CHECK_MODELS", (Pinned("nobody/nothing", "0" * 40, 1),))
    assert (read, write(dataset).text) == (PRAISE[0], COMPLAINTS[0])
    assert GroundedGenerator(dataset).key != key
