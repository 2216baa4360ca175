"""Chinese script conversion and word segmentation."""

import re
import warnings
from functools import cache
from io import BytesIO
from typing import Any

import opencc

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002a6df"
HAS_HAN = re.compile(f"[{HAN}]")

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


class _Dictionary:
    """jieba's words, parsed one first character at a time: all at once takes a second and 70 MB."""

    def __init__(self) -> None:
        self._tokenizer = _empty_tokenizer()
        self._tokenizer.total = _TOTAL_FREQUENCY
        with self._tokenizer.get_dict_file() as file:
            blocks = _LINES_WITH_ONE_START.finditer(file.read())
        self._unread: dict[str, bytes] = {}
        for block in blocks:
            first = block[1].decode()
            self._unread[first] = self._unread.get(first, b"") + block[0]

    def knowing(self, characters: str) -> Any:
        """The tokenizer, with every word that starts with one of these."""
        for first in characters:
            if lines := self._unread.get(first):
                self._tokenizer.FREQ.update(self._tokenizer.gen_pfdict(BytesIO(lines))[0])
                self._unread.pop(first, None)  # only now, since another thread may be reading
        return self._tokenizer


_dictionary = cache(_Dictionary)


def frequency(word: str) -> int:
    return int(_dictionary().knowing(word[:1]).FREQ.get(word, 0))


def segment(run: str) -> list[str]:
    """The words of a run of Han characters, by jieba's likeliest route through its dictionary."""
    route: dict[int, tuple[float, int]] = {}
    tokenizer = _dictionary().knowing(run)
    tokenizer.calc(run, tokenizer.get_DAG(run), route)
    words, start = [], 0
    while start < len(run):
        end = route[start][1] + 1
        words.append(run[start:end])
        start = end
    return words
