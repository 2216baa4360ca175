"""Files as people really save them."""

import csv
import gzip
import io
import random
from pathlib import Path

import pytest
from harness.records import correction

from mojimate.bot import Settings
from mojimate.bot.data_folder import open_store
from mojimate.classifiers import MojimateError
from mojimate.classifiers.training.options import Format, Reading
from mojimate.classifiers.training.readers import files
from mojimate.classifiers.training.readers.reader import Reader

FIVE = [
    ("这家酒店很干净，服务也好", "positive"),
    ("房间太小了, 而且很吵", "negative"),
    ('早餐不错；"下次"还来', "positive"),
    ("前台态度很差", "negative"),
    ("位置方便 😊", "positive"),
]


def rows_of(*paths, **options):
    rows = Reader([Path(path) for path in paths], Reading(**options)).rows()
    return [(row.text, *row.labels) for row in rows]


def as_table(rows, delimiter=",", newline="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(("delimiter", "newline"), [(",", "\n"), (";", "\r\n"), ("\t", "\r\n")])
@pytest.mark.parametrize(
    "top",
    [[("text", "label")], [("三月的评论",), (), (" Review ", "LABEL")], [("评论", "情感")], []],
)
def test_a_five_row_table_reads_the_same_however_it_was_saved(
    write, encoding, delimiter, newline, top
):
    text = as_table([*top, *FIVE, ("", "")], delimiter, newline)
    assert rows_of(write("five.csv", text, encoding)) == FIVE


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_are_not_taken_for_chinese(write, encoding):
    rows = [("Lovely café, it’s great", "good"), ("Never again", "bad")]
    assert rows_of(write("a.csv", as_table([("text", "label"), *rows]), encoding)) == rows


def test_odd_words_in_utf_8_are_still_utf_8(write):
    text = "text,label,date\nSoë Södü-Ruçfövô,1,2024-01-15\nNever again,0,2024-02-20\n"
    assert rows_of(write("a.csv", text))[0] == ("Soë Södü-Ruçfövô", "1")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r"])
def test_the_encoding_is_found_in_a_file_larger_than_the_sample(
    write, monkeypatch, encoding, newline
):
    rows = [("plain ascii", "positive")] * 30 + [("上面😊上面", "positive"), *FIVE] * 20
    path = write("big.csv", as_table([("text", "label"), *rows], ",", newline), encoding)
    for size in range(400, 440, 8):
        monkeypatch.setattr(files, "_BLOCK", size)
        assert rows_of(path) == rows


def test_encoding_overrides(write):
    path = write("big5.csv", "text,label\n這家很乾淨,good\n", "big5")
    assert rows_of(path, encoding="big5") == [("這家很乾淨", "good")]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.jsonl",
            '{"Text": "好", "label": 1}\n\n{"text": "no", "label": 0.0}\n',
            [("好", "1"), ("no", "0")],
        ),
        ("a.jsonl", '{"text": "yay", "emoji": ["🎉", "👍🏽"]}\n', [("yay", "🎉", "👍")]),
        (
            "a.txt",
            "想你了|心\n真的 | 假的|doge\n难过|[泪]\nlove it|❤\n",
            [("想你了", "❤️"), ("真的 | 假的", "🐶"), ("难过", "😭"), ("love it", "❤️")],
        ),
        (
            "a.txt",
            "fine food|good\nslow staff|bad\n",
            [("fine food", "good"), ("slow staff", "bad")],
        ),
        (
            "a.txt",
            '体育\t国足\t又输了\n财经\t"股市" 今天大涨\n',
            [("国足\t又输了", "体育"), ('"股市" 今天大涨', "财经")],
        ),
        (
            "a.tsv",
            'a\t"opens here\nb\tand closes here"\na\tplain\t\n',
            [('"opens here', "a"), ('and closes here"', "b"), ("plain", "a")],
        ),
        (
            "posts.txt",
            "想你了[泪]❤️//@某人:转发[哈哈]\nno emoji\nso tired 😴\n",
            [("想你了", "😭", "❤️"), ("so tired", "😴")],
        ),
        ("posts.csv", 'id,text\n1,"yes, cake 🎂"\n', [("yes, cake", "🎂")]),
        (
            "a.csv",
            "text,label\na,Spam\nb,SPAM.\nc,Positive\n",
            [("a", "Spam"), ("b", "Spam"), ("c", "positive")],
        ),
    ],
)
def test_each_layout_is_recognised(write, name, content, expected):
    assert rows_of(write(name, content)) == expected
    assert rows_of(write(name + ".gz", gzip.compress(content.encode("utf-16")))) == expected


def test_sentiment140_is_latin_1_without_a_header(write):
    row = '"{}","7","Mon Apr 06 22:19:45 PDT 2009","NO_QUERY","ann","{}"\n'
    text = row.format(0, "naïve \x8d me") + row.format(4, "yes, fun") + row.format(2, "a bus")
    assert rows_of(write("training.csv", text, "latin-1")) == [
        ("naïve \x8d me", "negative"),
        ("yes, fun", "positive"),
        ("a bus", "neutral"),
    ]


def test_a_file_for_each_class_and_a_label_map(write, capsys):
    write("shop/good.txt", "很好 😊\n不错[哈哈]\n", "gb18030")
    write("shop/bad.txt", "太差 😡\n")
    write("shop/README.txt", "Our reviews")
    assert rows_of("shop", label_map={"good": "positive"}) == [
        ("太差 😡", "bad"),
        ("很好 😊", "positive"),
        ("不错[哈哈]", "positive"),
    ]
    assert "README.txt: passed over" in capsys.readouterr().err
    assert rows_of("shop", format=Format.POSTS)[0] == ("太差", "😡")


def test_numbered_files_of_posts_are_not_classes(write):
    for part in (1, 2):
        write(f"posts/part-{part}.txt", f"one\ntwo\nday {part} 🎂\n")
    assert rows_of("posts") == [("day 1", "🎂"), ("day 2", "🎂")]


@pytest.mark.parametrize("name", ["export.csv", "export.jsonl"])
def test_the_feedback_export(run, name):
    with open_store(Settings.load()) as store:
        store.people.set_consent(1, True)
        store.feedback.add(correction(1, "=so sad", "😭 💔", mood="negative"))
    run(f"feedback export --out {name}")
    assert rows_of(name) == [("=so sad", "😭", "💔")]
    assert rows_of(name, label_column="mood") == [("=so sad", "negative")]


def test_columns_by_name_or_number(write):
    named = write("named.csv", "id;words;verdict\n1;nice;up\n")
    assert rows_of(named, text_column="Words", label_column="verdict") == [("nice", "up")]
    bare = write("bare.csv", "1,nice,up\n2,poor,down\n")
    assert rows_of(bare, text_column="2", label_column="3") == [("nice", "up"), ("poor", "down")]


def test_each_bad_row_is_reported_with_its_line_and_costs_no_other(write, capsys):
    lines = [
        b"text,label",
        b'"two\nlines",good',
        b"secret, with a comma,good",
        b'"never closed,good',
        b"kept,bad",
        b",good",
        b"secret unlabelled,",
        b"secret \xff byte,good",
        b"x" * 20_001 + b",good",
        b'"last",bad',
    ]
    rows = rows_of(write("a.csv", b"\n".join(lines)), encoding="utf-8")
    assert rows == [("two\nlines", "good"), ("kept", "bad"), ("last", "bad")]
    notes = capsys.readouterr().err
    reasons = {
        4: "more than 2",
        5: "a quote",
        7: "no text",
        8: "no label",
        9: "bytes",
        10: "longer",
    }
    for line, reason in reasons.items():
        assert f"a.csv:{line}: left out: {reason}" in notes
    assert "secret" not in notes


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("a.csv", "", {}, "no usable row"),
        ("a.csv", "text,verdict\nnice 😊,up\n", {}, "--label-column"),
        ("a.csv", "text,label,Label\nnice,up,down\n", {}, "several columns"),
        ("a.csv", "text,label\nnice,up\n", {"label_column": "mood"}, "no column 'mood'"),
        ("a.csv", "1,nice,up\n2,poor,down\n", {}, "no header"),
        ("a.csv", "text,label\n", {"encoding": "utf-99"}, "not an encoding"),
        ("a.json", '{\n "rows": [\n {"text": "a", "label": "b"}\n]}', {}, "one JSON object"),
        ("a.json", '[{"text": "a", "label": "b"}, {"te', {}, "after item 1"),
        ("a.xlsx", b"PK\x03\x04....", {}, "damaged"),
        ("a.xls", b"\xd0\xcf\x11\xe0....", {}, "no workbook"),
        ("a.csv", "text,label\nnice,up\n", {"author": "Ada"}, "only for Telegram"),
        ("a.csv.gz", gzip.compress(b"text,label\n" * 99)[:-9], {}, "cut short"),
    ],
)
def test_what_cannot_be_read_gets_its_cause(write, name, content, options, cause):
    with pytest.raises(MojimateError, match=cause):
        rows_of(write(name, content), **options)


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_any_text_that_a_csv_writer_quotes_comes_back(write, delimiter):
    dice = random.Random(delimiter)
    marks = ['"', ",", ";", "|", "\n", " ", "'", "好", "é", "😭", "text", "\\"]
    rows = [(f"a{''.join(dice.choices(marks, k=dice.randrange(9)))}z", "x") for _ in range(400)]
    assert rows_of(write("a.csv", as_table([("text", "label"), *rows], delimiter))) == rows


def test_no_line_of_rubbish_goes_unaccounted_for(write):
    dice = random.Random(1)
    for _ in range(60):
        lines = ["a" + "".join(dice.choices(',";\t|a好{', k=dice.randrange(6))) for _ in range(8)]
        lines = [line for line in lines if ',"' not in line]  # which may rightly join two lines
        reader = Reader([write("a.csv", "\n".join(["text,label", "ok,x", *lines]))], Reading())
        assert len(list(reader.rows())) + reader.left_out.total() == 1 + len(lines)
