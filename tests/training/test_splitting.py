"""Repeats, rare labels and the split."""

import random
from collections import Counter
from pathlib import Path

from mojimate.classifiers.training.data.examples import label_counts
from mojimate.classifiers.training.data.split import load
from mojimate.classifiers.training.options import Reading, Splitting
from mojimate.classifiers.training.readers.reader import readers


def dataset(path, dev=None, **options):
    return load(readers([path], dev and [dev], None, Reading()), Splitting(**options))


def texts(examples):
    return [example.message.text for example in examples]


def test_the_split_is_stratified_seeded_and_leaks_no_text(write):
    lines = [f"{'big' if n < 400 else 'small'}\tmessage number {n}" for n in range(500)]
    lines += [line.upper() + "!" for line in lines[::3]]
    data = dataset(write("a.txt", "\n".join(lines)))
    assert label_counts(data.test) == label_counts(data.dev) == Counter(big=40, small=10)
    numbers = [example.message.words[2] for example in data.train + data.dev + data.test]
    assert len(numbers) == len(set(numbers)) == 500

    random.Random(0).shuffle(lines)
    shuffled = write("b.txt", "\n".join(lines))
    assert [e.key for e in dataset(shuffled).test] == [e.key for e in data.test]
    assert {e.key for e in dataset(shuffled, seed=1).test} != {e.key for e in data.test}


def test_a_repeated_text_keeps_all_its_emoji_or_its_majority_class(write):
    emoji = dataset(write("a.txt", "好的|👍\n好的！|👌\n好的|👌\n不行😭|😭\n"))
    assert {e.message.words[0]: e.labels for e in emoji.train} == {
        "好": ("👌", "👍"),
        "不行": ("😭",),
    }
    assert not any(example.message.emoji for example in emoji.train)
    classes = dataset(write("b.txt", "b\tso so\na\tSo so\na\tso so.\nb\tother\n"))
    assert {e.message.text: e.labels for e in classes.train} == {"so so": ("a",), "other": ("b",)}


def test_rare_labels_and_names_without_an_emoji_are_reported_and_left_out(write, capsys):
    labels = ["心"] * 50 + ["泪"] * 40 + ["doge"] * 9 + ["某个表情"] * 12
    path = write("a.txt", "".join(f"第{n}条|{label}\n" for n, label in enumerate(labels)))
    assert dataset(path).labels == ["❤️", "😭"]
    notes = capsys.readouterr().err
    assert "(--min-label-count): 🐶 (9)" in notes
    assert "某个表情 (12)" in notes
    assert dataset(path, min_label_count=9).labels == ["❤️", "😭", "🐶"]


def test_with_a_dev_file_all_rows_train_and_dev_loses_those_it_shares(write, reviews, reviews_csv):
    dev = write("dev.csv", f'text,label\n"{reviews[0][0]}",good\nsomething new,GOOD\n')
    data = dataset(reviews_csv, dev)
    assert (len(data.train), texts(data.dev), data.test) == (480, ["something new"], [])


def test_corpus_counts_and_draws(run, write):
    write("a.csv", "text,label\n很 好,<b>$好$\n很好!,<b>$好$\none two three,bad\n,bad\n")
    facts = run.json("corpus a.csv --chart a.html")
    assert (facts["rows"], facts["duplicates"], facts["left_out"]) == (3, 1, {"no text": 1})
    assert facts["labels"] == {"<b>$好$": 1, "bad": 1}
    assert facts["characters"]["max"] == 13
    assert ">&lt;b&gt;$好$</text>" in Path("a.html").read_text()
    assert "█" in run("corpus a.csv")
