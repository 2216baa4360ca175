"""The five kinds, their features, and their way into the bot."""

import gzip
import json
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from harness import mojimate
from joblib.externals.loky import get_reusable_executor

from mojimate.classifiers import ModelError, MojimateError, Registry, Suggester, Versions, read
from mojimate.classifiers.feedback.learning import SharedRow, retrain
from mojimate.classifiers.models.encoder import Encoder
from mojimate.classifiers.models.trained.features import TERM_FEATURES
from mojimate.classifiers.models.trained.kinds import Feature, Kind
from mojimate.classifiers.models.trained.tokens import Tokenizer
from mojimate.classifiers.training import estimators
from mojimate.classifiers.training.data import examples
from mojimate.classifiers.training.evaluation import comparison
from mojimate.classifiers.training.features import fit_blocks
from mojimate.classifiers.training.fitting import streaming, trainer
from mojimate.classifiers.training.options import Recipe
from mojimate.classifiers.training.words.lists import tokenizer_for


def facts_of(folder):
    return json.loads(Path(folder, "manifest.json").read_bytes())["training"]


def answers(folder, *texts):
    model = Registry().load(folder)
    return [model.labels[row.argmax()] for row in model.predict(list(map(read, texts)))]


@pytest.mark.parametrize("kind", list(Kind))
def test_each_kind_learns_and_its_folder_gives_the_same_figures(run, reviews_csv, kind):
    if kind.is_network:
        pytest.importorskip("torch")
    trained = run.json(f"train reviews.csv --model {kind} --out m --epochs 3 --jobs 1")
    assert trained["accuracy"] > 0.85 > trained["baseline"]["accuracy"]
    encoder = [] if kind.is_network else ["encoder.onnx", "encoder.npz"]
    files = {"arrays.npz", "manifest.json", *encoder}
    assert {path.name for path in Path("m").iterdir()} == files
    assert run.json("evaluate reviews.csv --model m").items() <= trained.items()
    assert answers("m", "酒店非常差", "the hotel is wonderful") == ["bad", "good"]
    chances = Registry().load("m").predict([read(text) for text in ("", "🦆", "好 " * 5000)])
    assert np.allclose(chances.sum(axis=1), 1)


@pytest.mark.parametrize("kind", list(Kind))
def test_five_rows_are_enough_to_try(run, write, kind):
    if kind.is_network:
        pytest.importorskip("torch")
    write("a.txt", "生日快乐|🎂\n蛋糕真好吃|🎂\nhappy birthday|🎂\n我好难过|泪\n想哭|泪\n")
    assert "quality is unknown" in run(f"train a.txt --model {kind} --out m --jobs 1")
    assert answers("m", "生日快乐", "我好难过") == ["🎂", "😭"]


@pytest.mark.parametrize("kind", ["svm", "forest", "mlp"])
@pytest.mark.parametrize("features", list(Feature))
def test_each_feature_feeds_each_classical_kind(run, reviews_csv, kind, features):
    line = f"train reviews.csv --model {kind} --features {features} --out m --epochs 6 --jobs 1"
    assert run.json(line)["accuracy"] > 0.8
    assert bool(facts_of("m")["shipped_encoder"]) == (features in ("vectors", "encoder"))


def test_the_best_stage_is_kept_and_training_stops_after_it(run, write, reviews, reviews_csv):
    contrary = {"good": "bad", "bad": "good"}
    write("dev.txt", "".join(f"{contrary[label]}\t{text} 啊\n" for text, label in reviews[:40]))
    result = run.json("train reviews.csv --dev dev.txt --model mlp --features onehot --out m")
    facts = facts_of("m")
    assert (facts["kept"], len(facts["curve"])) == (1, 3)
    model, rows = Registry().load("m"), reviews[:40]
    chances = model.predict([read(f"{text} 啊") for text, _ in rows])
    due = [model.labels.index(contrary[label]) for _, label in rows]
    loss = -np.log(chances[range(40), due]).mean()
    assert loss == pytest.approx(facts["curve"][0]["dev"]["loss"], rel=1e-4)
    assert result["scored_on"] == "dev"


def test_balanced_gives_a_rare_label_its_turn(run, write):
    rows = [("common", "sun")] * 700 + [("common", "rain")] * 180 + [("rare", "rain")] * 120
    write("a.txt", "".join(f"{label}\t{word} {n + 1000}\n" for n, (label, word) in enumerate(rows)))
    line = "train a.txt --features onehot --min-frequency 5 --out m"
    assert run.json(line)["classes"]["rare"]["recall"] == 0
    assert run.json(line + " --balanced")["classes"]["rare"]["recall"] == 1


def test_word_options_shape_the_tokens_but_not_the_bots_reading(write):
    pytest.importorskip("simplemma")
    words = write("words.txt", "蓝瘦香菇 10 n\nB站\nnew york\n", "gb18030")
    recipe = Recipe(stop_words="builtin", user_dictionary=words, lemmas=True)
    tokenizer = Tokenizer(**tokenizer_for(recipe).settings())
    message = read("我在b站藍瘦香菇 the children were not running in New York😭")
    expected = ["b站", "蓝瘦香菇", "child", "not", "run", "newyork", "😭"]
    assert tokenizer.text(message).tokens == expected
    assert "蓝瘦香菇" not in read("蓝瘦香菇").words


def test_frequency_limits_bound_the_vocabulary(run, write):
    rows = [f"{'ab'[n % 2]}\teverywhere {('left', 'right')[n % 2]} {n}" for n in range(40)]
    write("a.txt", "\n".join(rows))
    run("train a.txt --features counts --min-frequency 2 --max-frequency 0.9 --out m")
    assert sorted(json.loads(np.load("m/arrays.npz")["counts.terms"].tobytes())) == [
        "left",
        "right",
    ]


def test_a_label_map_makes_a_mood_model_that_the_bot_serves(run, reviews, write):
    for label in ("good", "bad"):
        write(f"shop/{label}.txt", "\n".join(text for text, own in reviews if own == label))
    run("train shop --out plain --features tfidf")
    assert "--label-map bad=negative,good=positive" in run.notes
    with pytest.raises(MojimateError, match="none of"):
        Suggester.load(sentiment="plain")
    run("train shop --out m --features tfidf --label-map Good=positive,bad=negative")
    assert "MOJIMATE_SENTIMENT=" in run.notes
    assert Suggester.load(sentiment="m").suggest("早餐很失望").sentiment.label == "negative"
    assert run.json("evaluate shop --model m")["accuracy"] == 1


@pytest.mark.parametrize("kind", ["svm", "lstm"])
def test_the_bot_serves_an_emoji_model_under_tact_and_retraining(run, reviews, write, kind):
    if kind == "lstm":
        pytest.importorskip("torch")
    emoji = {"good": "🦩", "bad": "😂"}
    write("posts.txt", "".join(f"{text}{emoji[label]}\n" for text, label in reviews))
    run(f"train posts.txt --model {kind} --out m --epochs 3 --jobs 1")
    suggester = Suggester.load(classifier="m")
    assert suggester.suggest("服务太棒了").emoji[0].emoji == "🦩"
    grave = [offer.emoji for offer in suggester.suggest("我奶奶昨天去世了").emoji]
    assert grave
    assert not {"😂", "🦩"} & set(grave)
    if kind == "svm":
        row, versions = (
            SharedRow(1, "the zorblat is ready", ("🦆",), admin=True),
            Versions(Path("v")),
        )
        retrain([row], versions, classifier="m")
        retrained = Suggester.load(classifier="m", versions=versions)
        assert retrained.suggest(row.text).emoji[0].emoji == "🦆"
        assert retrained.suggest("服务太棒了").emoji[0].emoji == "🦩"
    else:
        command = (sys.executable, "-X", "importtime", "-m", "mojimate.cli")
        served = mojimate("suggest", "服务太棒了", command=command, MOJIMATE_CLASSIFIER="m")
        assert served.stdout.startswith("🦩")
        assert not re.search(r"\| +(torch|sklearn|scipy|joblib)$", served.stderr, re.MULTILINE)


@pytest.mark.parametrize("kind", ["svm", "mlp"])
def test_streaming_learns_from_sorted_and_repeated_rows(run, write, reviews, monkeypatch, kind):
    monkeypatch.setattr(streaming, "SHARD_ROWS", 200)
    monkeypatch.setattr(streaming, "_MAX_COLUMNS", 4096)
    lines = sorted(f"{label}\t{text}\n" for text, label in reviews * 2)
    write("a.tsv.gz", gzip.compress("".join(lines).encode()))
    trained = run.json(f"train a.tsv.gz --stream --model {kind} --out m")
    assert trained["accuracy"] > 0.9
    assert trained["overlap"] == 0
    assert "same text: 480" in run.notes
    assert run.json("evaluate a.tsv.gz --model m").items() <= trained.items()
    assert sorted(path.name for path in Path().iterdir()) == ["a.tsv.gz", "m"]


def test_workers_change_nothing_but_the_time(run, reviews_csv, monkeypatch):
    monkeypatch.setattr(examples, "_WORTH_WORKERS", 1)
    monkeypatch.setattr(examples, "_CHUNK", 50)
    monkeypatch.setattr(estimators, "_WORTH_WORKERS", 1)
    for jobs in (1, 2):
        run(f"train reviews.csv --features tfidf --out m{jobs} --jobs {jobs}")
    get_reusable_executor().shutdown()
    one, two = (np.load(f"m{jobs}/arrays.npz")["head.weights"] for jobs in (1, 2))
    assert np.array_equal(one, two)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--out reviews.csv", "is a file"),
        ("--out site", "did not write"),
        ("--out m --model forest --stream", "svm and mlp only"),
        ("--out m --vectors none.txt", "none.txt is not a file"),
        ("--out m --min-label-count 500", "two labels"),
        ("--out m --features tfidf --min-frequency 9999", "No word is left"),
    ],
)
def test_a_run_that_cannot_work_says_why_and_harms_nothing(run, write, reviews_csv, options, cause):
    manifest = write("site/manifest.json", '{"name": "my site"}')
    with pytest.raises(MojimateError, match=cause):
        run(f"train reviews.csv {options}")
    assert manifest.read_text() == '{"name": "my site"}'
    assert not Path("m").exists()


@pytest.mark.parametrize("options", ["--layers 3", "--features bert", "--label-map good"])
def test_an_option_that_would_do_nothing_is_refused(run, reviews_csv, options):
    run(f"train reviews.csv --out m {options}")
    assert run.failed
    assert options.split()[0] in run.notes


def test_a_damaged_model_is_refused_when_it_is_loaded(run, reviews_csv):
    run("train reviews.csv --features onehot --out m")
    manifest = Path("m/manifest.json")
    manifest.write_text(manifest.read_text().replace('"bad",', '"bad", "third",'))
    with pytest.raises(ModelError, match="damaged"):
        Registry().load("m")


def test_a_leftover_variation_selector_is_invisible_to_a_model(run, reviews_csv):
    run("train reviews.csv --out m --features tfidf,chars,typed,encoder")
    texts = ["this phone \ufe0f \ufe0f @ Venice", "this phone @ Venice"]
    leaky, clean = Registry().load("m").predict(list(map(read, texts)))
    assert np.allclose(leaky, clean, atol=1e-6)


def test_a_model_answers_from_its_own_copy_of_the_encoder(run, reviews_csv):
    run("train reviews.csv --features encoder --out m")
    Path("m/encoder.npz").write_bytes(b"cut")
    with pytest.raises(ModelError, match="damaged"):
        Registry().load("m")
    run("train reviews.csv --features onehot --out m")
    assert not list(Path("m").glob("encoder.*"))


def test_many_texts_go_without_the_encoder_unless_it_is_asked_for(run, reviews_csv, monkeypatch):
    monkeypatch.setattr(trainer, "MAX_ENCODED", 100)
    run("train reviews.csv --out m")
    assert "give --features tfidf,chars,encoder" in run.notes
    assert [own.name for own in Registry().load("m").blocks] == ["tfidf", "chars"]
    run("train reviews.csv --out m --features tfidf,chars,encoder")
    assert Registry().load("m").encoder


@pytest.mark.parametrize(
    "line", ["train --out m --test-share 0", "compare --models svm,mlp --epochs 1"]
)
def test_no_text_is_encoded_twice(run, write, reviews, monkeypatch, line):
    pytest.importorskip("matplotlib")
    write("a.txt", "".join(f"{label}\t{text}\n" for text, label in reviews[:60]))
    encoded, real = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda *own: encoded.extend(own[1]) or real(*own))
    monkeypatch.setattr(comparison, "_milliseconds", lambda *_: 1.0)  # which has to start afresh
    run(f"{line} a.txt --jobs 2")
    assert len(encoded) == len(set(encoded)) == 60


@pytest.mark.parametrize("feature", TERM_FEATURES)
def test_training_rows_are_those_that_serving_makes(reviews, feature):
    texts = [
        Tokenizer().text(read(f"{text} {text[-4:]} #{n}")) for n, (text, _) in enumerate(reviews)
    ]
    (block,), (rows,) = fit_blocks(texts, Recipe(features=(feature,), min_frequency=2), 50)
    assert rows.nnz
    assert np.allclose(rows.toarray(), block.transform(texts).toarray(), atol=1e-6)
