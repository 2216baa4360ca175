"""HTML that needs nothing from outside, and in which people's text is only ever text."""

from collections.abc import Iterable
from html import escape

# Emoji come first, or a text font's black and white ones would win; but only emoji, not digits.
FONT_STYLE = """
@font-face { font-family: Pictures; unicode-range: U+200D, U+FE0F, U+2600-27BF, U+1F000-1FAFF;
  src: local("Apple Color Emoji"), local("Segoe UI Emoji"), local("Noto Color Emoji") }
body, text { font-family: Pictures, system-ui, "PingFang SC", "Microsoft YaHei",
  "Noto Sans CJK SC", sans-serif !important }
"""
_STYLE = """
body { font: 15px/1.5 sans-serif; color: #1c2430; background: white; max-width: 64rem;
  margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d5dae1 }
svg { max-width: 100%; height: auto }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; text-align: right; border-bottom: 1px solid #e6e9ee }
th, td:first-child { font-weight: 600; white-space: nowrap }
th:first-child, td:first-child { text-align: left }
.texts td:first-child { font-weight: 400; white-space: normal; overflow-wrap: anywhere }
.texts td + td { white-space: nowrap }
.matrix td, .matrix th { text-align: center; padding: .25rem .4rem }
"""


class Html(str):
    """Markup, as opposed to text that has yet to be escaped."""


def tag(name: str, *children: str, **attributes: str) -> Html:
    listed = "".join(f' {key.rstrip("_")}="{escape(value)}"' for key, value in attributes.items())
    inside = "".join(child if isinstance(child, Html) else escape(child) for child in children)
    return Html(f"<{name}{listed}>{inside}</{name}>")


def table(header: Iterable[str], rows: Iterable[Iterable[str]], style: str = "") -> Html:
    """A cell that is `Html` is a whole `td`."""
    head = tag("tr", *(tag("th", cell) for cell in header))
    body = (tag("tr", *(c if isinstance(c, Html) else tag("td", c) for c in row)) for row in rows)
    return tag("div", tag("table", head, *body, class_=style), class_="wide")


def page(title: str, *parts: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        """<meta http-equiv="Content-Security-Policy" """
        """content="default-src 'none'; style-src 'unsafe-inline'">\n"""
        f"{tag('title', title)}<style>{FONT_STYLE}{_STYLE}</style>\n{tag('h1', title)}\n"
        + "\n".join(parts)
        + "\n</html>\n"
    )
