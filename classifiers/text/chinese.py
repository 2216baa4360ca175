"""Chinese script conversion and word segmentation."""

import re
import warnings
from functools import cache
from io import BytesIO
from operator import add
from typing import Any

import opencc

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002a6df"
HAS_HAN = re.compile(f"[{HAN}]")

_STARTS_KEPT = 40_000
_TOTAL_FREQUENCY = 60_101_967  # of all the words in jieba's dictionary
_LINES_WITH_ONE_START = re.compile(rb"^([\xe0-\xef]..).*\n?(?:\1.*\n?)*+", re.MULTILINE)


@cache
def _converter(configuration: str) -> Any:
    return opencc.OpenCC(configuration)


def to_simplified(text: str) -> str:
    # OpenCC keeps these Taiwanese spellings, because each is also valid in Simplified.
    simplified: str = _converter("t2s").convert(text)
    return simplified.replace("妳", "你").replace("甚么", "什么").replace("著", "着")


def to_traditional(text: str) -> str:
    return str(_converter("s2twp").convert(text))


def _empty_tokenizer() -> Any:
    """A jieba tokenizer that shares no dictionary, cache file or log with a host program."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba imports the deprecated pkg_resources
        import jieba

    tokenizer = jieba.Tokenizer()
    tokenizer.initialized = True
    return tokenizer


def new_tokenizer() -> Any:
    """A private jieba tokenizer with its whole dictionary."""
    tokenizer = _empty_tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    return tokenizer


@cache
def _lines_by_first_character() -> dict[str, bytes]:
    with _empty_tokenizer().get_dict_file() as file:
        blocks = _LINES_WITH_ONE_START.finditer(file.read())
    lines: dict[str, bytes] = {}
    for block in blocks:
        first = block[1].decode()
        lines[first] = lines.get(first, b"\n") + block[0]
    return lines


class _Dictionary:
    """jieba's words, parsed as texts need them: all at once takes a second and 70 MB."""

    def __init__(self) -> None:
        self.tokenizer = _empty_tokenizer()
        self.tokenizer.total = _TOTAL_FREQUENCY
        self.starts: set[str] = set()

    def learn(self, start: str) -> None:
        """Add the words that start with two characters, or with one and the space that ends it."""
        key, known = start.encode(errors="replace"), self.tokenizer.FREQ
        if rests := _lines_by_first_character().get(start[0], b"").split(b"\n" + key)[1:]:
            lines = b"\n".join(key + rest.partition(b"\n")[0] for rest in rests)
            for word, count in self.tokenizer.gen_pfdict(BytesIO(lines))[0].items():
                if count or word not in known:  # a mere prefix counts 0
                    known[word] = count
        self.starts.add(start)


_dictionary = cache(_Dictionary)


def _tokenizer_for(run: str) -> Any:
    dictionary = _dictionary()
    starts = {*map(add, run, run[1:]), *(character + " " for character in run)}
    for start in starts - dictionary.starts:
        dictionary.learn(start)
    if len(dictionary.starts) > _STARTS_KEPT:
        _dictionary.cache_clear()  # a thread that is using the old one keeps it
    return dictionary.tokenizer


def frequency(word: str) -> int:
    return int(_tokenizer_for(word[:2]).FREQ.get(word, 0))


def segment(run: str) -> list[str]:
    """The words of a run of Han characters, by jieba's likeliest route through its dictionary."""
    route: dict[int, tuple[float, int]] = {}
    tokenizer = _tokenizer_for(run)
    tokenizer.calc(run, tokenizer.get_DAG(run), route)
    words, start = [], 0
    while start < len(run):
        end = route[start][1] + 1
        words.append(run[start:end])
        start = end
    return words
