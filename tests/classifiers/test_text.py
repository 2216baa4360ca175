import json
import pickle
import random
from pathlib import Path

import pytest

from mojimate.classifiers import MAX_TEXT_LENGTH, MojimateError, message_key, parse_label, read
from mojimate.classifiers.text.emoji import as_reaction, emoji_in, family, qualified, with_skin_tone
from mojimate.classifiers.text.spelling import outline

SEQUENCES = ["👍🏽", "👨‍👩‍👧‍👦", "🇨🇳", "1️⃣", "🤷🏿‍♀️", "❤️‍🔥", "🏴󠁧󠁢󠁳󠁣󠁴󠁿", "😂"]
FRAGMENTS = [
    *"好 开心 難過 ＡＢＣ don’t sooo 123 +1 , 。 ！ ? …".split(),
    *"[泪] :( <3 @name `x` ``` é ñ の カタ я".split(),
    *SEQUENCES,
    *" \n\t\u200d\ufe0f\x00\u202e\ud83d[]()",
    "https://example.com/a?b=c",
]


def jumbles(count):
    chooser = random.Random(0)
    return ["".join(chooser.choices(FRAGMENTS, k=chooser.randrange(12))) for _ in range(count)]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("今天很開心", "今天很开心"),
        ("ＨＥＬＬＯ　ｗｏｒｌｄ！", "hello world!"),
        ("I DON’T Know", "i don't know"),
        ("soooo gooood", "so good"),
        ("hahahahaha", "haha"),
        ("好好好好好好", "好好好"),
        ("so\u200b good", "so good"),
        ("ɢᴏᴏᴅ ɴɪɢʜᴛ", "good night"),
        ("T O O  L A T E", "too late"),
        ("rain again #NotMyDay", "rain again not my day"),
        ("شُكْرًا", "شكرا"),
    ],
)
def test_spellings_read_alike(typed, plain):
    assert read(typed).words == read(plain).words != ()


def test_mixed_text_is_segmented():
    assert read("拿到offer了，don't worry").words == ("拿到", "offer", "了", ",", "dont", "worry")


@pytest.mark.parametrize("sequence", SEQUENCES)
def test_an_emoji_sequence_is_one_symbol(sequence):
    message = read(f"好{sequence}ok")
    assert (message.emoji, message.words) == ((sequence,), ("好", "ok"))


@pytest.mark.parametrize(
    "noise",
    ["https://sad.example/dead?x=1", "@dead_man", "`kill -9`", "```\ndie()\n```", "sad@dead.org"],
)
def test_links_mentions_and_code_are_not_words(noise):
    assert read(f"look {noise} here").words == ("look", "here")


@pytest.mark.parametrize(
    ("text", "emoji"), [("oh:(", "🙁"), ("好[泪]", "😭"), ("好[笑哭R]", "😂"), ("you <3", "❤️")]
)
def test_emoticons_stand_for_emoji(text, emoji):
    assert read(text).emoji == (emoji,)


@pytest.mark.parametrize("text", ["at 10:30", "ratio 1:3 (about)", "list[0]"])
def test_punctuation_is_not_taken_for_a_face(text):
    assert read(text).emoji == ()


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("你好", "zh-Hans"),
        ("謝謝", "zh-Hant"),
        ("今天的 meeting 好长", "zh-Hans"),
        ("thx bro", "en"),
        ("meet me at the café", "en"),
        ("6", None),
        ("Hoy estoy muy feliz", "es"),
        ("não vou conseguir ir hoje", "pt"),
        ("ich bin gleich da", "de"),
        ("aku lagi sedih banget", "id"),
        ("bugün çok yorgunum", "tr"),
        ("yaar aaj bahut thak gaya", "hi"),
        ("आज बहुत थक गया", "hi"),
        ("сегодня был deadline", "ru"),
        ("дякую, все добре", "uk"),
        ("انا تعبان اليوم", "ar"),
        ("امروز خیلی خسته‌ام", "fa"),
    ],
)
def test_language(text, language):
    assert (read(text).language, read(text).unsupported) == (language, False)


@pytest.mark.parametrize(
    "text",
    [
        "dzisiaj jestem bardzo zmęczony",
        "今日は楽しかった",
        "Je suis très triste",
        "Днес съм много уморен и искам да спя",
        "안녕하세요",
        "สวัสดีครับ",
    ],
)
def test_other_languages_are_recognised(text):
    assert read(text).unsupported


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(MojimateError, match="the limit is 20,000"):
        read("a" * (MAX_TEXT_LENGTH + 1))


def test_any_jumble_reads_into_clean_words_and_qualified_emoji():
    for text in jumbles(2000):
        message = read(text)
        assert all(word and word == word.lower() and " " not in word for word in message.words)
        assert not emoji_in(" ".join(message.words))
        assert all(symbol == qualified(symbol) for symbol in message.emoji)


def test_any_jumble_gets_at_most_five_distinct_emoji(suggester):
    for answer in suggester.suggest_many(jumbles(500)):
        families = [family(offer.emoji) for offer in answer.emoji]
        assert len(set(families)) == len(families) <= 5
        assert all(0 <= offer.score <= 1.001 for offer in answer.emoji)
        assert sum(answer.sentiment.scores.values()) == pytest.approx(1, abs=1e-3)


def test_a_key_ignores_case_and_punctuation():
    chooser = random.Random(1)
    words = ["see", "you", "at", "home", "tonight", "really"]
    for _ in range(200):
        chosen = chooser.sample(words, 3)
        dressed = "".join(
            chooser.choice([w, w.upper(), w.title()]) + chooser.choice([" ", ", ", "! ", "... "])
            for w in chosen
        )
        assert message_key(dressed) == message_key(" ".join(chosen))
        assert message_key(dressed) != message_key(" ".join(chosen[:2]))


@pytest.mark.parametrize(
    ("text", "emoji", "mood", "unknown"),
    [
        ("😭", ("😭",), None, ()),
        ("NEGATIVE", (), "negative", ()),
        ("負面😭，❤", ("😭", "❤️"), "negative", ()),
        ("[泪]", ("😭",), None, ()),
        ("positive negative banana", (), "positive", ("negative", "banana")),
    ],
)
def test_labels(text, emoji, mood, unknown):
    label = parse_label(text)
    assert (label.emoji, label.mood, label.unknown) == (emoji, mood, unknown)


def test_skin_tones_and_reactions():
    assert [with_skin_tone(e, 3) for e in ("👍", "✌️", "🤷‍♀️", "😂")] == [
        "👍🏽",
        "✌🏽",
        "🤷🏽‍♀️",
        "😂",
    ]
    assert [as_reaction(e) for e in ("❤️", "👍🏽", "😂")] == ["❤", "👍", None]


@pytest.mark.parametrize(
    ("text", "negated"),
    [
        ("not so very good, sorry", ["so", "very", "good"]),
        ("no rain but sun", ["rain"]),
        ("吃不吃火锅", []),
        ("я не хочу пиццу", ["хочу", "пиццу"]),
    ],
)
def test_negation_reaches_a_few_words_of_its_clause(text, negated):
    doc = read(text)
    assert [word for word, mark in zip(doc.words, doc.negated, strict=True) if mark] == negated


def test_corrections_stored_by_the_first_release_are_still_found():
    keys = json.loads(Path(__file__).with_name("released_keys.json").read_text(encoding="utf-8"))
    assert {text: message_key(text) for text in keys} == keys


def test_combining_marks_stay_in_their_word():
    assert read("मैं खुश हूँ।").words == ("मैं", "खुश", "हूँ")
    assert message_key("हाँ") != message_key("है")


def test_the_writers_setting_decides_what_spelling_leaves_open():
    assert [read("так", hint=code).language for code in ("ru", "uk-UA")] == ["ru", "uk"]


def test_a_pickled_text_shares_its_language_and_brings_no_copy():
    doc = read("привет, how are you")
    assert pickle.loads(pickle.dumps(doc)).languages == doc.languages


@pytest.mark.parametrize(
    ("typed", "usual"),
    [("SOOO TIIIRED", "so tired"), ("difícil", "dificil"), ("ещё", "еще"), ("don’t", "dont")],
)
def test_an_outline_is_the_same_however_a_word_is_typed(typed, usual):
    assert outline(typed) == outline(usual) != outline("other")
