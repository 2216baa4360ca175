import pytest

from mojimate.classifiers import Memory, MojimateError, Registry, Status, Suggester, read
from mojimate.classifiers.ranking.paraphrase import paraphrased
from mojimate.classifiers.safety.care import emoji_kinds


@pytest.mark.parametrize(
    ("text", "symbol", "mood"),
    [
        ("生日快乐", "🎂", "positive"),
        ("謝謝王總", "🙏", "positive"),
        ("股票涨停了", "🎉", "positive"),
        ("2 years sober today", "🎉", "positive"),
        ("i lost my job today", "😞", "negative"),
        ("k", "👍", "neutral"),
        ("+1", "👍", "neutral"),
    ],
)
def test_first_things_that_people_type(suggester, offered, text, symbol, mood):
    assert symbol in offered(text)[:2]
    assert suggester.suggest(text).sentiment.label == mood


def test_work_register_gets_no_hearts(offered):
    assert set(offered("谢谢王总")).isdisjoint({"❤️", "🥰", "😘"})


@pytest.mark.parametrize("face", ["😡", ":(", "[泪]"])
def test_a_face_counts_toward_the_mood(suggester, face):
    plain, with_face = suggester.suggest_many(
        ["the meeting is at 3", f"the meeting is at 3 {face}"]
    )
    assert (plain.sentiment.label, with_face.sentiment.label) == ("neutral", "negative")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (" ", Status.EMPTY),
        ("https://example.com", Status.NO_WORDS),
        ("je suis très triste ce soir", Status.UNSUPPORTED),
    ],
)
def test_nothing_is_guessed_where_there_is_nothing_to_read(suggester, text, status):
    answer = suggester.suggest(text)
    assert (answer.status, answer.emoji, answer.reaction) == (status, (), None)


def test_when_unsure_it_says_so_offers_fewer_and_does_not_react(suggester):
    answer = suggester.suggest("the frobnicator zxqv")
    assert (answer.status, answer.reaction) == (Status.UNSURE, None)
    assert 1 <= len(answer.emoji) <= 4


def test_emoji_newer_than_the_limit_wait_for_the_setting(offered):
    assert "🪼" not in offered("jellyfish")
    newer = Suggester.load(max_emoji_version=15).suggest("jellyfish")
    assert newer.emoji[0].emoji == "🪼"


def test_memory_comes_first_with_the_skin_tone_and_without_bans(offered):
    memory = Memory(emoji=("👍",), skin_tone=5, banned=frozenset({"🎂"}))
    listed = offered("happy birthday", memory)
    assert listed[0] == "👍🏿" and "🎂" not in listed


def test_a_classifier_of_the_wrong_kind_is_refused():
    with pytest.raises(MojimateError, match="not an emoji"):
        Suggester.load(classifier="sentiment")


class Wrapped:
    def __init__(self, name):
        inner = Registry().load(name)
        self.labels, self.predict = inner.labels, inner.predict


def test_a_wrapped_built_in_gives_identical_suggestions(suggester):
    texts = [
        "生日快乐",
        "so tired of this",
        "pizza tonight?",
        "哈哈哈哈",
        "мы победили",
        "rip grandpa",
    ]
    wrapped = Suggester.load(classifier=Wrapped("emoji"), sentiment=Wrapped("sentiment"))
    assert [a.as_json() for a in wrapped.suggest_many(texts)] == [
        a.as_json() for a in suggester.suggest_many(texts)
    ]


class Fixed:
    labels = ("🚢", "🐞", "🥳")

    def __init__(self, *chances):
        self.chances = chances

    def predict(self, messages):
        return [self.chances] * len(messages)


def test_a_confident_classifier_leads_and_a_diffuse_one_brings_in_nothing():
    confident, diffuse = (
        [o.emoji for o in Suggester.load(classifier=Fixed(*row)).suggest("happy birthday").emoji]
        for row in ((0.8, 0.1, 0.1), (0.4, 0.3, 0.3))
    )
    assert confident[0] == "🚢" and "🎂" in confident
    assert "🥳" in diffuse and not {"🚢", "🐞"} & set(diffuse)


def test_the_offer_follows_a_corrected_mood(offered):
    listed = offered("I got the job", Memory(emoji=("😭",), mood="negative"))
    assert listed[0] == "😭" and emoji_kinds()["merry"].isdisjoint(listed)


def test_a_scam_gets_no_reaction(suggester):
    answer = suggester.suggest(
        "Congrats!! You have been selected for a $500 gift card, click to claim"
    )
    assert answer.advert and answer.reaction is None


def test_a_paraphrase_is_found_among_many_texts_that_share_its_words(suggester):
    texts = [f"I love pizza with {n} friends\nand a film" for n in range(200)]
    texts[150] = "I love pizza"
    assert paraphrased(read("i really love pizza"), texts, suggester.encode) == 150
    assert paraphrased(read("I love sushi"), texts, suggester.encode) is None
