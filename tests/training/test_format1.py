"""Models that release 0.1.0 trained or rebuilt, cut down in size, with its answers."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from mojimate.classifiers import ModelError, Registry, Suggester, read

FOLDER = Path(__file__).with_name("format1")
PREDICTIONS = json.loads((FOLDER / "predictions.json").read_bytes())


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_stored_model_answers_as_it_did(name):
    model, expected = Registry().load(FOLDER / name), PREDICTIONS[name]
    for text, row in zip(expected, model.predict(list(map(read, expected))).tolist(), strict=True):
        assert dict(zip(model.labels, row, strict=True)) == pytest.approx(expected[text], abs=2e-4)


def test_a_stored_model_still_knows_the_texts_that_it_learned_from(run):
    model = FOLDER / "svm-word-options"
    result = run.json("evaluate --model", str(model), str(FOLDER / "reviews.csv"))
    assert (result["rows"], result["overlap"]) == (23, 0)


def test_a_rebuilt_base_model_serves_as_the_emoji_classifier_under_todays_safety():
    suggester = Suggester.load(classifier=str(FOLDER / "base"))
    assert suggester.suggest("happy birthday").emoji
    grave = suggester.suggest("my dad died")
    assert grave.grave
    assert "😂" not in [offer.emoji for offer in grave.emoji]


def test_a_rebuilt_base_model_that_lacks_a_part_is_refused():
    copy = shutil.copytree(FOLDER / "base", Path("base"))
    arrays = dict(np.load(copy / "arrays.npz"))
    del arrays["zh.habits.table"]
    np.savez(copy / "arrays.npz", **arrays)
    with pytest.raises(ModelError, match="damaged"):
        Registry().load(copy)
