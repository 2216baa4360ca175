"""Other programs' formats: read by their signature, or refused by their name."""

import bz2
import gzip
import io
import json
import random
import zipfile
from pathlib import Path

import pytest

from mojimate.classifiers import MojimateError
from mojimate.classifiers.training.options import Format, Reading
from mojimate.classifiers.training.readers import files, json_files
from mojimate.classifiers.training.readers.reader import Reader

ROWS = [("so good 😍, thanks", "pos"), ("太差了", "neg"), ("fine by me", "pos"), ("no 😡", "neg")]
TABLE = "text,label\n" + "".join(f'"{text}",{label}\n' for text, label in ROWS)


def rows_of(*paths, **options):
    rows = Reader([Path(path) for path in paths], Reading(**options)).rows()
    return [(row.text, *row.labels) for row in rows]


def zipped(members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def workbook(*sheets):
    """Each sheet is its rows by their numbers."""

    def cell(value, place):
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def row(number, values):
        cells = (cell(value, f"{'ABC'[at]}{number}") for at, value in enumerate(values))
        return f'<row r="{number}">{"".join(cells)}</row>'

    parts, names, links = {"[Content_Types].xml": "<Types/>"}, "", ""
    for n, rows in enumerate(sheets, 1):
        data = "".join(row(*own) for own in rows.items())
        parts[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
        names += f'<sheet name="Sheet{n}" sheetId="{n}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{OFFICE}/worksheet" Target="worksheets/{n}.xml"/>'
    book = f'<Relationship Id="r" Type="{OFFICE}/officeDocument" Target="xl/workbook.xml"/>'
    parts["_rels/.rels"] = f"<Relationships>{book}</Relationships>"
    parts["xl/workbook.xml"] = f'<workbook xmlns:r="{OFFICE}"><sheets>{names}</sheets></workbook>'
    return zipped(parts | {"xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>"})


OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
OBJECTS = [{"id": n, "text": text, "label": label} for n, (text, label) in enumerate(ROWS)]
SAME_ROWS = {
    "space.txt": "".join(f"__label__{label} {text}\n" for text, label in ROWS),
    "tab.tsv": "".join(f"__label__{label}\t{text}\n" for text, label in ROWS),
    "comma.train": "".join(f"__label__{label} , {text}\n" for text, label in ROWS),
    "last.txt": "".join(f"{text}\t__label__{label}\n" for text, label in ROWS),
    "header.csv": TABLE.replace('",', '",__label__'),
    "commas.txt": TABLE.partition("\n")[2],
    "line.json": json.dumps(OBJECTS),
    "indented.json": json.dumps(OBJECTS, indent=2, ensure_ascii=False).encode("utf-8-sig"),
    "wide.json.gz": gzip.compress(json.dumps(OBJECTS, ensure_ascii=False).encode("utf-16")),
    "one.zip": zipped({"a/b.csv": TABLE, "README.md": "Ours", "__MACOSX/a/._b.csv": b"\0"}),
    "a.csv.bz2": bz2.compress(TABLE.encode()),
    "titled.xlsx": workbook(
        {1: ["Notes"]}, {2: ["March"], 4: ["Text", "Label"], **dict(enumerate(ROWS, 5))}
    ),
    "bare.xlsx": workbook(dict(enumerate(ROWS, 1))),
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_the_same_rows_in_each_format(write, name):
    assert rows_of(write(name, SAME_ROWS[name])) == ROWS


def test_a_folder_in_fasttexts_format_with_several_labels_and_emoji(write):
    write("set/train.txt", "__label__🎂 __label__🎉 happy birthday\n__label__😭 oh no\nbare\n")
    write("set/valid.txt", "__label__😭\tso sad 💔\n")
    assert rows_of("set") == [("happy birthday", "🎂", "🎉"), ("oh no", "😭"), ("so sad 💔", "😭")]


def test_a_workbooks_numbers_and_row_numbers(write, capsys):
    path = write("a.xlsx", workbook({3: ["text", "label"], 4: [666, 1], 6: ["no label"]}))
    assert rows_of(path) == [("666", "1")]
    assert "a.xlsx:6: left out: no label" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("encoding", "texts"),
    [
        ("big5", ["這家很乾淨", "服務太差了", "早餐好吃", "不會再來"]),
        ("gbk", ["这家很干净", "服务太差了", "早餐好吃", "不会再来"]),
        ("cp1251", ["Очень чисто", "Ужасный сервис", "Вкусный завтрак", "Больше не приду"]),
        ("cp1254", ["Çok temiz", "Hizmet kötüydü", "Kahvaltı güzel", "Bir daha gelmeyeceğim"]),
        ("cp1256", ["نظيف جدا", "الخدمة سيئة", "الفطور لذيذ", "لن أعود"]),
    ],
)
def test_four_short_rows_in_an_old_encoding(write, encoding, texts):
    rows = list(zip(texts, "1010", strict=True))
    content = "text,label\n" + "".join(f"{text},{label}\n" for text, label in rows)
    assert rows_of(write("a.csv", content, encoding)) == rows


def message(author, text, **more):
    return {"id": 1, "type": "message", "from": author, "from_id": "user7", "text": text, **more}


CHAT = {
    "name": "Friends",
    "type": "private_group",
    "id": 5,
    "messages": [
        {"id": 0, "type": "service", "actor": "Ada", "text": ""},
        message("Ada", "cake time 🎂"),
        message("Bo", ["so ", {"type": "bold", "text": "very"}, " sad 😭"], from_id="user8"),
        message("Ada", "not mine 🎉", forwarded_from="Cy"),
        message("Ada", "plain"),
    ],
}
ACCOUNT = {"about": "Here is the data you requested. Telegram", "chats": {"list": [CHAT]}}


@pytest.mark.parametrize("export", [CHAT, ACCOUNT])
@pytest.mark.parametrize("indent", [None, 1])
def test_telegrams_export_is_labelled_by_its_emoji(write, export, indent):
    path = write("result.json", json.dumps(export, indent=indent, ensure_ascii=False))
    assert rows_of(path) == [("cake time", "🎂"), ("so very sad", "😭"), ("not mine", "🎉")]
    assert rows_of(path, author="Ada") == [("cake time", "🎂")]
    assert rows_of(path, author="8") == [("so very sad", "😭")]


NUMBERED = [(n + 100, text, label) for n, (text, label) in enumerate(ROWS * 3)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            "".join(f"{n}\t{own}\t{text}\n" for n, text, own in NUMBERED),
            "(?s)100<TAB>pos.*--label-c",
        ),
        ("".join(f"{n}|{text}|{own}\n" for n, text, own in NUMBERED), "3 columns"),
        ("".join(f"{n}\t{n} {text}\n" for n, text, _ in NUMBERED), "2 columns"),
        ("".join(f"{n % 2} {text}\n" for n, text, _ in NUMBERED), "may be a label"),
        ("a plain line\n" * 30 + "one with 🎂\n", "(?s)a plain line.*--format posts"),
        ("12/31/23, 9:41\u202fPM - Ada: hi 😊\n", "WhatsApp"),
        ("\u200e[31.12.23, 21:41:05] Ada: hi 😊\n", "WhatsApp"),
        ("2023/12/31 下午9:41 - Ada: 好 😊\n", "WhatsApp"),
        ("<!DOCTYPE html>\n<title>Exported Data</title>\nhi 😊\n", "Telegram's HTML export"),
    ],
)
def test_emoji_in_a_file_do_not_make_it_raw_posts(write, content, cause):
    with pytest.raises(MojimateError, match=cause):
        rows_of(write("data.txt", content))


@pytest.mark.parametrize("given", ["set", "set/train_text.txt", "set.zip"])
def test_parallel_files_are_refused_by_name(write, given):
    members = {"set/train_text.txt": "hi 😊\nno 😡\n", "set/train_labels.txt": "1\n0\n"}
    for name, content in {**members, "set/mapping.txt": "0\tbad\n1\tgood\n"}.items():
        write(name, content)
    write("set.zip", zipped(members))
    with pytest.raises(MojimateError, match="parallel files"):
        rows_of(given)


def test_files_full_of_emoji_may_be_classes_or_posts(write):
    write("set/joy.txt", "yes 😊\n")
    write("set/anger.txt", "no 😡\n")
    with pytest.raises(MojimateError, match="--format classes"):
        rows_of("set")
    assert rows_of("set", format=Format.CLASSES) == [("no 😡", "anger"), ("yes 😊", "joy")]


def test_the_limits_hold_through_the_whole_file(write, monkeypatch):
    start = TABLE + "one more,pos\n" * 100_000
    with pytest.raises(MojimateError, match="100006 has over 1,000,000 characters"):
        rows_of(write("long.csv.gz", gzip.compress((start + "a" * 1_000_002).encode())))
    monkeypatch.setattr(files, "ANY_EXPANSION_BELOW", 100_000)
    blank = TABLE.encode() + b"\n" * 1_000_000
    for name, content in {"a.csv.gz": gzip.compress(blank), "a.zip": zipped({"a": blank})}.items():
        with pytest.raises(MojimateError, match="over 100 times its size"):
            Reader([write(name, content)], Reading())
    monkeypatch.setattr(json_files, "MAX_ITEM", 200_000)
    with pytest.raises(MojimateError, match="an item of over"):
        rows_of(write("a.json", json.dumps([*OBJECTS, {"text": "a" * 400_000}])))


@pytest.mark.parametrize("name", SAME_ROWS)
def test_a_damaged_file_is_read_or_refused_with_a_reason(write, name):
    dice, content = random.Random(name), write(name, SAME_ROWS[name]).read_bytes()
    for _ in range(25):
        at = dice.randrange(len(content))
        damaged = content[:at] + dice.randbytes(2) + content[at + dice.choice((2, 9, 9999)) :]
        try:
            assert all(row[1:] for row in rows_of(write(name, damaged)))
        except MojimateError as error:
            assert name in str(error)


def test_names_that_mix_a_class_and_a_part_are_in_doubt(write):
    for name in ("up_train", "down_train", "up_test"):
        write(f"set/{name}.txt", "one\ntwo\nthree 🎂\n")
    with pytest.raises(MojimateError, match="may be classes"):
        rows_of("set")
