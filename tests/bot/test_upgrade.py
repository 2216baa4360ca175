"""A data folder that 0.1.0 made: its database, personal corrections and a learned version."""

import shutil
from pathlib import Path

from harness import Member, emoji_of, until

from mojimate.bot.conversation.translator import Translator
from mojimate.storage import Chore, Group, Mode, Via

RELEASED = Path(__file__).parents[1] / "fixtures" / "data-0.1.0"


async def test_it_opens_whole_and_rebuilds_its_version_from_the_same_rows(
    runner, telegram, ada, bo, admin, group, data_dir, on_disk
):
    shutil.copytree(RELEASED, data_dir, dirs_exist_ok=True)
    assert on_disk("Quentin")
    await runner.start()
    counted = {use.version: use.shown for use in runner.store.statistics.summary().versions}
    assert counted == {"base-5eb96656": 1, "v1": 4}
    for text, emoji in [
        ("Sooo TIRED today, isn't it!! :(", "🐢"),
        ("今天開會開到好累啊", "🐙"),
        ("see you at the dock", "🦀"),  # forwarded, so only its digest was kept
    ]:
        assert emoji_of(await ada.say(text))[0] == emoji
    for _ in range(3):
        await ada.say("/undo")
    assert emoji_of(await ada.say("Sooo TIRED today, isn't it!! :("))[0] == "🦉"
    assert runner.store.people.recall(ada.id)[0].skin_tone == 3
    assert await bo.hear("/id") == Translator("zh-Hant")("id", id=bo.id)
    expected = Group(group.id, Mode.REACT, None, {"deploy": "🚀"}, ("🙂",))
    assert runner.store.groups.get(group.id) == expected

    (notice,) = await until(lambda: admin.chat.said, timeout=180)
    assert notice["text"] == Translator()("rebuilt", name="v1", count=1)
    stranger = Member(telegram, 5)
    assert emoji_of(await stranger.say("the quarterly zorblat is ready"))[0] == "🦆"
    assert "🐸" not in await stranger.hear("our flimflam wombat arrived")  # given after v1

    await until(lambda: not runner.store.chores.due(Chore.SCRUB))
    assert [row.text for row in runner.rows(admin) if row.via is Via.INLINE] == [None]
    assert not on_disk("Quentin")
