import emoji
import pytest

from mojimate.classifiers import read
from mojimate.classifiers.models.base import shipped
from mojimate.classifiers.ranking.things import Things
from mojimate.classifiers.text.emoji import base_emoji, family


@pytest.fixture(scope="module")
def found():
    things = Things(shipped())
    return lambda text: [e for thing in things.find(read(text)) for e in thing.emoji]


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        ("今晚吃火锅", "🍲"),
        ("my flight is at nine", "✈️"),
        ("look at these bunnies", "🐰"),
        ("春節快樂", "🧧"),
        ("中秋节快乐", "🥮"),
        ("merry christmas everyone", "🎄"),
        ("we went skiing", "⛷️"),
        ("pizza tonight?", "🍕"),
        ("заказали пиццу", "🍕"),
        ("п'ю каву", "☕"),
        ("tengo dos gatos", "🐱"),
        ("vamos tomar uma cerveja", "🍺"),
        ("ich gehe mit den Hunden raus", "🐶"),
        ("chai pi raha hoon", "☕"),
        ("कल होली है", "🎨"),
        ("kucingku lagi tidur", "🐱"),
        ("اشرب القهوة", "☕"),
        ("نوروز مبارک", "🌱"),
        ("kedimi veterinere götürdüm", "🐱"),
        ("my horse is black", "🐴"),
    ],
)
def test_a_message_about_a_thing_is_offered_it(offered, text, symbol):
    assert symbol in offered(text)


def test_a_name_outranks_a_keyword(found):
    assert found("pizza")[0] == "🍕"


@pytest.mark.parametrize(
    "text",
    [
        "that was a piece of cake",
        "no pizza for me",
        "我不吃火锅",
        "笑死",
        "马上到",
        "hold your horses",
        "Mr Fox will see you now",
        "马老师让我们先等着",
        "the python script fails on import",
        "apple released a new update",
        "no me hagas caso",
        "every single day",
        "look at the state of it",
        "just carry on",
        "kartı unuttum",
    ],
)
def test_idioms_and_negated_things_name_nothing(found, text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "no",
        "we met at 100 percent",
        "он такой странный",
        "salió solo antes",
        "estou aqui, parabéns",
        "orang itu salah",
        "wir sagen nichts",
    ],
)
def test_a_common_word_is_not_the_thing_that_it_resembles(found, text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    ["meet me at five", "I have to go", "it would be an honour", "no sé qué me dice", "वो आ गई"],
)
def test_neighbouring_words_do_not_run_together_into_a_thing(found, text):
    assert found(text) == []


def test_a_compound_may_be_written_apart(found):
    assert found("what a jet lag") == found("what a jetlag") == ["✈️"]


def test_an_accent_tells_two_things_apart(found):
    assert (found("visitei minha avó"), found("visitei meu avô")) == (["👵"], ["👴"])


def test_a_list_mixes_the_feeling_and_the_thing(suggester):
    sources = {offer.source for offer in suggester.suggest("i love my cat so much").emoji}
    assert {"thing", "situation"} <= sources


def test_nearly_every_emoji_can_be_reached_by_its_name(found):
    names = {
        symbol: facts["en"].strip(":").replace("_", " ")
        for symbol, facts in emoji.EMOJI_DATA.items()
        if base_emoji(symbol) == symbol and facts["status"] == emoji.STATUS["fully_qualified"]
    }
    reached = [family(s) in map(family, found(name)) for s, name in names.items()]
    assert sum(reached) / len(reached) > 0.9
