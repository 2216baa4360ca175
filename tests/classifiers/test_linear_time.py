"""No text may stall the bot. Pumped to the longest allowed, a pattern worse than linear would."""

import random
import re
import signal

import pytest

from mojimate.classifiers import MAX_TEXT_LENGTH, Memory, parse_label, read
from mojimate.classifiers.languages import languages, lines_of

pytestmark = pytest.mark.skipif(not hasattr(signal, "SIGPROF"), reason="needs a CPU timer")

STALLED_AFTER = 5  # CPU seconds, some fifty times what the longest text takes
MARKUP = [
    *"` ``` @ a@ a. a- www. http:// t.me/ .com [ [泪 # #aB".split(),
    *": :- ( ; = < > ^ _ ' . , ! 1 aaa ha".split(),
    *[
        "a ",
        " ",
        "\n",
        "👨\u200d",
        "\u200d",
        "🇺",
        "1\ufe0f",
        "🏴\U000e0067",
        "👍🏽",
        "\ud83d",
        "कि",
        "の",
    ],
]


@pytest.fixture
def survives(suggester):
    def stalled(*_):
        raise TimeoutError

    def check(start, pumped, end=""):
        text = start + pumped * ((MAX_TEXT_LENGTH - len(start + end)) // len(pumped)) + end
        signal.setitimer(signal.ITIMER_PROF, STALLED_AFTER)
        try:
            answer = suggester.suggest(text, memory=Memory(taught={pumped: "🙂"}))
            parse_label(text[:4096])
        except TimeoutError:
            pytest.fail(f"stalled on {start!r} + {pumped!r} * n + {end!r}")
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return answer.text == text

    before = signal.signal(signal.SIGPROF, stalled)
    yield check
    signal.signal(signal.SIGPROF, before)


def test_the_message_that_once_stopped_the_bot(survives):
    assert survives("妈妈", "刚刚也", "好")


def test_pumped_markup(survives):
    chooser = random.Random(0)
    for pumped in [*MARKUP, *("".join(chooser.sample(MARKUP, 2)) for _ in range(20))]:
        assert survives(chooser.choice(["", *MARKUP]), pumped, chooser.choice(MARKUP))


@pytest.mark.parametrize("language", languages().values(), ids=languages())
def test_pumped_fragments_of_every_pattern_and_word_list(survives, language):
    chooser = random.Random(0)
    joint = "" if "CJK" in language.scripts else " "
    lists = [
        lines_of(language.folder / name) for name in ("safety.txt", "things.tsv", "idioms.txt")
    ]
    for lines in (*lists, [" ".join(sorted(words)) for words in language.words.values()]):
        for line in chooser.sample(lines, 2):
            fragments = [part for part in re.split(r"[\s(|)*_$,]+|LOVED", line) if part]
            start, *pumped = chooser.choices(fragments, k=3)
            assert survives(start + joint, joint.join([*pumped, ""]))


@pytest.mark.parametrize("language", languages().values(), ids=languages())
def test_every_safety_pattern_at_once_on_each_of_its_own_fragments(language):
    """The patterns alone are quick enough to be pumped line by line."""
    from mojimate.classifiers.safety.patterns import patterns_of

    patterns, chooser = patterns_of(language), random.Random(0)
    for line in lines_of(language.folder / "safety.txt"):
        words = read(re.sub(r"[(|)*_$]|LOVED", " ", line), known=language).folded
        text = patterns.searchable(chooser.choices(words or ["a"], k=2) * 40, lambda word: True)
        kinds, _ = patterns.grave_kinds(patterns.without_harmless(text))
        assert not kinds or patterns.alarms(text)
