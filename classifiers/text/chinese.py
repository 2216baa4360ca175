"""Chinese script conversion and word segmentation."""

import re
import threading
import warnings
from functools import cache
from typing import Any

import opencc

HAN = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002a6df"
HAS_HAN = re.compile(f"[{HAN}]")

_loading = threading.Lock()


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
    """A jieba tokenizer that shares no dictionary or cache file with a host program."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # jieba imports the deprecated pkg_resources
        import jieba

    # `initialize` would log, and write a cache under a fixed name where every user can.
    own = jieba.Tokenizer()
    own.FREQ, own.total = own.gen_pfdict(own.get_dict_file())
    own.initialized = True
    return own


_shared = cache(new_tokenizer)


def tokenizer() -> Any:
    with _loading:
        return _shared()


def frequency(word: str) -> int:
    """The word's count in jieba's dictionary, or else what its characters make likely."""
    return int(tokenizer().suggest_freq(word))


def segment(run: str) -> list[str]:
    """The words of a run of Han characters, by jieba's likeliest route through its dictionary."""
    return list(tokenizer().cut(run, HMM=False))
