"""Chinese script conversion and word segmentation."""

import re
import warnings
from functools import cache
from typing import Any

import opencc

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002a6df"
HAS_HAN = re.compile(f"[{HAN}]")


@cache
def _converter(configuration: str) -> Any:
    return opencc.OpenCC(configuration)


def to_simplified(text: str) -> str:
    # OpenCC keeps these Taiwanese spellings, because each is also valid in Simplified.
    simplified: str = _converter("t2s").convert(text)
    return simplified.replace("妳", "你").replace("甚么", "什么").replace("著", "着")


def to_traditional(text: str) -> str:
    return str(_converter("s2twp").convert(text))


def new_tokenizer() -> Any:
    """A jieba tokenizer that shares no dictionary, cache file or log with a host program."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba imports the deprecated pkg_resources
        import jieba

    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


shared_tokenizer = cache(new_tokenizer)


def frequency(word: str) -> int:
    return int(shared_tokenizer().FREQ.get(word, 0))


def segment(run: str) -> list[str]:
    """The words of a run of Han characters, by jieba's likeliest route through its dictionary."""
    route: dict[int, tuple[float, int]] = {}
    tokenizer = shared_tokenizer()
    tokenizer.calc(run, tokenizer.get_DAG(run), route)
    words, start = [], 0
    while start < len(run):
        end = route[start][1] + 1
        words.append(run[start:end])
        start = end
    return words
