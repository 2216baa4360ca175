"""What is particular to the cnn and the lstm."""

import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from harness.process import MOJIMATE

from mojimate.classifiers import Registry, read
from mojimate.classifiers.models.heads import softmax
from mojimate.classifiers.models.trained.features import padded
from mojimate.classifiers.training.options import Recipe

torch = pytest.importorskip("torch")

from mojimate.classifiers.training.fitting import modules, neural  # noqa: E402


def arrays_of(folder):
    return dict(np.load(Path(folder, "arrays.npz")))


@pytest.mark.parametrize(
    ("architecture", "recipe"),
    [
        (modules.CnnModule, Recipe(filter_widths=(1, 2, 3, 6))),
        (modules.LstmModule, Recipe(layers=1)),
        (modules.LstmModule, Recipe(layers=3)),
    ],
)
def test_numpy_serves_what_pytorch_computes_whatever_the_padding(architecture, recipe):
    random = np.random.default_rng(0)
    module = architecture(random.normal(size=(30, 16)).astype("f4"), 4, recipe).eval()
    served = module.served()
    module.embedding.weight.data = torch.from_numpy(served.table * served.scales)
    sequences = np.array([random.integers(1, 32, n) for n in (3, 1, 17, 2, 9)], object)
    expected = module(torch.from_numpy(padded(sequences))).detach().numpy()
    assert np.allclose(served.scores(sequences), expected, atol=1e-5)
    assert np.allclose(served.scores(sequences[:1]), expected[:1], atol=1e-5)


def test_frozen_embeddings_stay_and_tuned_ones_move(run, reviews_csv):
    line = "train reviews.csv --model lstm --vectors random --jobs 1 --dev-share 0"
    for options in (
        "--freeze --epochs 1 --out a",
        "--freeze --epochs 2 --out b",
        "--epochs 1 --out c",
    ):
        run(f"{line} {options}")
    a, b, c = (arrays_of(folder)["head.table"] for folder in "abc")
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


def test_max_length_reaches_the_end_of_an_article(run, write):
    ends = {"a": "rain", "b": "sun"}
    rows = [f"{own}\t{n} {'word ' * 300}{end}" for n in range(30) for own, end in ends.items()]
    write("a.txt", "\n".join(rows))
    line = "train a.txt --model cnn --vectors random --out m --epochs 4 --test-share 0.3 --jobs 1"
    assert run.json(line + " --max-length 20")["accuracy"] < 0.8
    assert "cut to their first 20 words" in run.notes
    assert run.json(line + " --max-length 400")["accuracy"] == 1


def test_with_an_svm_beside_it_both_have_a_say(run, reviews_csv):
    run("train reviews.csv --model cnn --with-svm --features chars --epochs 1 --out m --jobs 1")
    model, messages = Registry().load("m"), [read("the room was wonderfull"), read("还行")]
    own, other = model.logits(messages), model.partner.logits(messages)
    share = model.partner_share
    assert 0 < share < 1
    assert not np.allclose(softmax(own), softmax(other), atol=0.01)
    assert np.allclose(
        model.predict(messages), softmax((1 - share) * own + share * other), atol=1e-5
    )


LONG_RUN = "train reviews.csv --model cnn --vectors random --epochs 6 --patience 6 --jobs 1"


def assert_same_model(one, other):
    expected, found = arrays_of(one), arrays_of(other)
    assert all(np.array_equal(expected[name], found[name]) for name in expected)


def test_a_killed_run_resumes_and_ends_as_if_it_had_not_been(run, reviews_csv):
    command = [*MOJIMATE, *LONG_RUN.split(), "--out", "killed"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not list(Path("killed").glob("*.pt")):
            time.sleep(0.01)
        process.kill()
    run(f"{LONG_RUN} --out killed")
    assert "Resuming" in run.notes
    assert "epoch 1:" not in run.notes
    run(f"{LONG_RUN} --out whole")
    assert_same_model("whole", "killed")
    assert not list(Path("killed").glob("checkpoint*"))


def test_a_run_resumes_within_an_epoch_but_not_from_another_runs_checkpoint(
    run, reviews_csv, monkeypatch
):
    save = neural._Run.save

    def save_and_stop(self, path):
        save(self, path)
        if self.steps_done == 7:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(neural, "CHECKPOINT_SECONDS", 0)
        patch.setattr(neural._Run, "save", save_and_stop)
        run(f"{LONG_RUN} --epochs 2 --out stopped")
        run(f"{LONG_RUN} --epochs 2 --out other --dropout 0.1")
    run(f"{LONG_RUN} --epochs 2 --out stopped")
    assert "Resuming" in run.notes
    run(f"{LONG_RUN} --epochs 2 --out other")
    assert "Resuming" not in run.notes
    assert_same_model("other", "stopped")
