"""What Telegram refuses. Written from the Bot API's documentation, apart from the bot's code."""

import re
from xml.etree import ElementTree

REACTIONS = re.findall(
    r"\S+",
    "❤ 👍 👎 🔥 🥰 👏 😁 🤔 🤯 😱 🤬 😢 🎉 🤩 🤮 "
    "💩 🙏 👌 🕊 🤡 🥱 🥴 😍 🐳 ❤‍🔥 🌚 🌭 💯 🤣 ⚡ "
    "🍌 🏆 💔 🤨 😐 🍓 🍾 💋 🖕 😈 😴 😭 🤓 👻 👨‍💻 "
    "👀 🎃 🙈 😇 😨 🤝 ✍ 🤗 🫡 🎅 🎄 ☃ 💅 🤪 🗿 "
    "🆒 💘 🙉 🦄 😘 💊 🙊 😎 👾 🤷‍♂ 🤷 🤷‍♀ 😡 ",
)
HTML_TAGS = {"root", "b", "i", "u", "s", "a", "code", "pre", "blockquote"}


class Refusal(Exception):
    def __init__(self, description, code=400, **parameters):
        super().__init__(description)
        self.code = code
        prefix = "Bad Request: " if code == 400 else ""
        self.body = {"ok": False, "error_code": code, "description": prefix + description}
        if parameters:
            self.body["parameters"] = parameters


def require(condition, description):
    if not condition:
        raise Refusal(description)


def units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def check_text(text, parse_mode=None, entities=(), limit=4096):
    require(text.strip(), "message text is empty")
    require(units(text) <= limit, "message is too long")
    for entity in entities:
        require(entity["offset"] + entity["length"] <= units(text), "can't parse entities")
    if parse_mode == "HTML":
        try:
            tags = {node.tag for node in ElementTree.fromstring(f"<root>{text}</root>").iter()}
        except ElementTree.ParseError:
            tags = {"broken"}
        require(tags <= HTML_TAGS, "can't parse entities")
    elif parse_mode:
        bare = re.sub(r"\\.", "", text)
        require(all(bare.count(mark) % 2 == 0 for mark in "*_`"), "can't parse entities")
        reserved = parse_mode == "MarkdownV2" and re.search(r"[.!#+=(){}-]", bare)
        require(not reserved, "can't parse entities")


def check_keyboard(markup):
    for row in markup["inline_keyboard"] if markup else ():
        require(len(row) <= 8, "too many buttons in a row")
        for button in row:
            require(button["text"] and len(button) == 2, "can't parse inline keyboard button")
            if "copy_text" in button:
                require(1 <= units(button["copy_text"]["text"]) <= 256, "BUTTON_COPY_TEXT_INVALID")
            elif picker := button.get("switch_inline_query_chosen_chat"):
                require(units(picker["query"]) <= 256, "BUTTON_QUERY_INVALID")
            elif "callback_data" in button:
                require(1 <= len(button["callback_data"].encode()) <= 64, "BUTTON_DATA_INVALID")


def check_results(results):
    require(len(results) <= 50, "RESULTS_TOO_MUCH")
    require(len({result["id"] for result in results}) == len(results), "RESULT_ID_DUPLICATE")
    for result in results:
        require(1 <= len(result["id"].encode()) <= 64, "RESULT_ID_INVALID")
        if result["type"] == "sticker":
            require(result["sticker_file_id"], "wrong file identifier")
            continue
        require(result["title"], "ARTICLE_TITLE_EMPTY")
        content = result["input_message_content"]
        check_text(content["message_text"], content.get("parse_mode"), content.get("entities", ()))


def check_reaction(reaction, allowed):
    require(len(reaction) <= 1, "REACTIONS_TOO_MANY")
    for one in reaction:
        known = one["type"] == "emoji" and one["emoji"] in REACTIONS
        require(known and (allowed is None or one["emoji"] in allowed), "REACTION_INVALID")


def check_commands(commands):
    for command in commands:
        require(re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]), "BOT_COMMAND_INVALID")
        require(1 <= len(command["description"]) <= 256, "BOT_COMMAND_DESCRIPTION_INVALID")
