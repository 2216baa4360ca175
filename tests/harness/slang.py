"""Made-up slang, in model-written sentences."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Slang:
    word: str
    taught: list[str]
    fresh: list[str]
    negated: list[str]

    def by_five_people(self):
        return [(1 + number % 5, text) for number, text in enumerate(self.taught)]


def _slang(word, *parts):
    return Slang(word, *([s.strip().replace("_", word) for s in p.split("|")] for p in parts))


ENGLISH = _slang(
    "zorpy",
    """that concert was so _ | my new bike is _ | what a _ afternoon | feeling _ after lunch
    | the new office looks _ | honestly this song is _ | your haircut is kinda _ | _ weather today
    | we had a _ time at the lake | this coffee tastes _ | such a _ idea | his jacket is pretty _
    | the meeting turned out _ | I found a _ little shop | that goal was _ | _ vibes in here
    | her presentation was really _ | the train ride got _ | my weekend plans are _
    | this update feels _""",
    """the museum was _ | _ | Wow, ZORPY shoes! | my landlord sent a _ letter about the rent
    | is the homework _ | it rained all day and the bus was late but still _""",
    "that film was not _ | it isn't very _",
)
CHINESE = _slang(
    "咕噜鸭",
    """今天的演唱会太_了 | 我的新自行车很_ | 真是_的一个下午 | 吃完午饭感觉_ | 新办公室看起来好_
    | 说实话这首歌挺_的 | 你的发型有点_ | _的天气 | 我们在湖边玩得很_ | 这杯咖啡喝着_
    | 这个主意真_ | 他的外套超级_ | 会开得相当_ | 发现一家_小店 | 那个进球简直_ | 这里的气氛_啊
    | 她的演讲特别_ | 坐火车也能这么_ | 周末的安排都_ | 这次更新_极了""",
    "博物馆好_ | _ | 這雙鞋咕嚕鴨！ | 房东发来一封_的信 | 作业_吗 | 下了一天雨公交还晚点但依然_",
    "这部电影一点都不_ | 不是很_",
)
SLANG = (ENGLISH, CHINESE)
