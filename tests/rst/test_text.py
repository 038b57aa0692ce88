import pytest
from hypothesis import given
from hypothesis import strategies as st

from rst.text import MAX_SENTENCE_WORDS, may_start, read_words


def test_spaces_and_line_breaks_change_neither_words_nor_sentences():
    ordinary = read_words('Кто-то сказал: "Дай 3,5 кг, т.е. всё..."\n\nИ ушёл', "ru")
    spaced = read_words('Кто - то сказал : " Дай 3 , 5 кг , т . е . всё . . . " И ушёл', "ru")
    assert (ordinary.words, ordinary.sentences) == (spaced.words, spaced.sentences)
    assert len(ordinary.sentences) == 2


@pytest.mark.parametrize(
    ("lang", "sentences"),
    [
        ("en", ["It cost $5.50. ", "Nobody paid .25 of it in 1990. ", "300 people left."]),
        ("en", ["Get v2.10.3 from 10.0.0.1 or http://a.example/B.Html?Q=1. ", "Ask Ann.Lee@a.example."]),
        ("en", ["1.2. J.R. Lee has a Ph.D. in ASP.NET. ", "He left.", "Then it rained."]),
        ("ru", ["А.П.Чехов приехал 12.05.1890 в 7.30. ", "Он устал.", "Пото\u0301м уснул.", "В доме тихо."]),
        ("ru", ["открой файл отчёт.txt на сайт.рф. ", "там всё."]),
    ],
)
def test_no_sentence_ends_inside_a_number_address_or_name(lang, sentences):
    text = read_words("".join(sentences), lang)
    found = [text.text[slice(*text.characters(*sentence))] for sentence in text.sentences]
    assert found == [sentence.strip() for sentence in sentences]


def test_a_long_sentence_is_not_parted_inside_a_number():
    text = read_words("и 5.50 " * 200, "ru")
    assert {text.words[start] for start, _ in text.sentences} <= {"и", "5"}


def test_stress_marks_and_soft_hyphens_stay_in_their_words():
    assert read_words("за\u0301мок пере\u00adнос", "ru").words == ["за\u0301мок", "пере\u00adнос"]


@given(st.text("аб. ,\n\u200b\u0301-_", max_size=30))
def test_words_cover_every_character_but_space(typed):
    text = read_words(typed, "ru")
    pieces = [typed[slice(*text.characters(at, at + 1))] for at in range(len(text.words))]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert not pieces or "".join("".join(pieces).split()) == "".join(typed.split())
    assert [at for sentence in text.sentences for at in sentence.indices] == list(range(len(text.words)))


def test_the_users_edus_are_kept_even_inside_a_word():
    text = read_words("дом стоит \u200bтут", "ru", [0, 6, 10])
    assert [text.text[slice(*text.characters(*edu))] for edu in text.edus] == ["дом ст", "оит", "\u200bтут"]


def test_a_text_with_no_full_stop_is_read_in_parts():
    assert (
        max(len(each.indices) for each in read_words("слово " * 1_000, "ru").sentences) <= MAX_SENTENCE_WORDS
    )


def test_an_edu_starts_at_an_opening_quote_and_not_at_a_closing_one():
    text = read_words('Он : " Да " , ( нет )', "ru")
    assert [word for word, may in zip(text.words, may_start(text), strict=True) if may] == ["Он", '"', "("]
