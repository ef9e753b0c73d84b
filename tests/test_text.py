import pytest
from hypothesis import given, strategies as st

from whyrec.core.text import sentences, shorten


@pytest.mark.parametrize(
    "parts",
    [
        ["Mr. Smith met J. K. Rowling at 5 p.m. in room 3.5.", " It was fine."],
        ["Great book.", "I loved it!", "It is on example.com now."],
        ["这条背带非常柔软舒服。", "扣子用了一天就坏掉！", "是的"],
        ["Best strap\n", "- soft\n", "- wide"],
        ["a great stand .", " it works ."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(parts):
    assert sentences("".join(parts)) == [part.strip() for part in parts]


@given(st.text())
def test_sentences_are_verbatim_and_lose_nothing(text):
    assert all(sentence in text for sentence in sentences(text))
    assert "".join("".join(sentences(text)).split()) == "".join(text.split())


def test_a_long_text_is_cut_at_its_last_sentence_end_within_70_words():
    nine_words = "Mr. Smith says that this strap is very soft. "
    assert shorten(nine_words * 9) == (nine_words * 7).strip()
    assert shorten("word " * 80) == " ".join(["word"] * 70)
    assert shorten(nine_words) == nine_words
