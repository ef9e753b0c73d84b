from made_reviews import made_dataset

from whyrec.core.opinions.check import check
from whyrec.core.opinions.people import mask_names, names_person


def test_a_receptionist_is_private_and_a_place_is_not():
    named = {
        "Maria at the front desk was wonderful.": True,
        "We were looked after by Ahmed Khan, the night manager.": True,
        "MARIA was great": True,
        "The staff were wonderful.": False,
        "It is a short walk from Union Square in San Francisco.": False,
        "Great breakfast.": False,
    }
    dataset = made_dataset([{"text": text} for text in named])
    assert names_person(dataset, "it", list(named)) == list(named.values())


def test_an_author_whom_many_name_is_public_but_a_well_liked_employee_is_not():
    books = [f"Jane Austen wrote a {word} story." for word in ("witty", "wise", "lovely")]
    hotels = [f"The staff are {word}, above all Eddie." for word in ("kind", "helpful", "great")]
    friend = "My friend Susan Miller loved the story."
    dataset = made_dataset(
        [{"text": text, "item": "book"} for text in [*books, friend]]
        + [{"text": text, "item": "hotel"} for text in hotels]
    )
    assert names_person(dataset, "book", [books[0], friend]) == [False, True]
    assert names_person(dataset, "hotel", [hotels[0], books[0]]) == [True, True]


def test_a_whole_review_keeps_all_but_its_names():
    text = "Lovely stay.\nMaria Lopez checked us in. Lovely stay.  Thanks to John and Peter!"
    masked = "Lovely stay.\n[name] checked us in. Lovely stay.  Thanks to [name] and [name]!"
    assert mask_names(made_dataset([{"text": text}]), "it", text) == masked


def test_a_name_is_not_shown_as_evidence():
    texts = ["The staff were very helpful, above all Maria Lopez.", "The staff were so helpful."]
    (checked,) = check(
        made_dataset([{"text": text} for text in texts]), "it", "The staff are helpful."
    )
    assert [quote.text for quote in checked.evidence] == texts[1:]
