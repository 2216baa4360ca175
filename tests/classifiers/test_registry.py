import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from mojimate.classifiers import ModelError, Registry, UnknownClassifierError, read
from mojimate.classifiers.models.base import SHIPPED
from mojimate.classifiers.models.encoder import GRAPH, TOKENS
from mojimate.classifiers.models.folder import ARRAYS, FORMAT, MANIFEST

BUILT_IN = ["emoji", "emoji-forest", "emoji-svm", "sentiment", "situation"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_classifier_gives_the_same_probabilities_alone_and_in_a_batch(name):
    classifier, texts = Registry().load(name), ["生日快乐", "i am so tired today", "", "好 sad"]
    together = classifier.predict([read(text) for text in texts])
    assert together.shape == (4, len(classifier.labels))
    np.testing.assert_allclose(together.sum(axis=1), 1, atol=1e-4)
    alone = np.concatenate([classifier.predict([read(text)]) for text in texts])
    np.testing.assert_allclose(together, alone, atol=1e-3)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(UnknownClassifierError, match="emoji, emoji-forest, emoji-svm"):
        Registry().load("emojii")


def test_the_shipped_model_is_small_and_holds_no_pickle():
    sizes = {path.name: path.stat().st_size for path in SHIPPED.iterdir()}
    assert sizes.keys() == {ARRAYS, GRAPH, TOKENS, MANIFEST}
    assert sum(sizes.values()) <= 90_000_000 and max(sizes.values()) <= 50_000_000
    for name in (ARRAYS, TOKENS):
        with np.load(SHIPPED / name, allow_pickle=False) as arrays:
            assert all(arrays[name].dtype.kind in "iuf" for name in arrays)


def test_no_weight_of_the_encoder_can_overflow_without_vnni():
    """There, two products of a byte and a weight are added in 16 bits."""
    onnx = pytest.importorskip("onnx")
    constants = onnx.load(SHIPPED / GRAPH).graph.initializer
    weights = [
        onnx.numpy_helper.to_array(c) for c in constants if c.data_type == onnx.TensorProto.INT8
    ]
    assert weights and all(2 * 255 * int(np.abs(w).max()) < 2**15 for w in weights)


def test_the_blend_is_the_svm_and_the_forest_and_nothing_else():
    docs = [read("what a lovely day")]
    blend, *members = (
        Registry().load(n).predict(docs)[0] for n in ("emoji", "emoji-svm", "emoji-forest")
    )
    used = blend > 0
    logs = np.stack([np.ones(used.sum()), *(np.log(member[used]) for member in members)], axis=1)
    (_, *shares), residue, *_ = np.linalg.lstsq(logs, np.log(blend[used]))
    assert residue < 1e-4 and min(shares) > 0.1


@pytest.mark.parametrize("name", [ARRAYS, GRAPH, TOKENS, MANIFEST])
def test_a_truncated_model_is_a_clear_error(tmp_path, name):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / name).write_bytes((folder / name).read_bytes()[:1000])
    with pytest.raises(ModelError, match="missing or damaged"):
        Registry().load(folder)


def test_a_model_from_a_newer_release_is_refused(tmp_path):
    (tmp_path / MANIFEST).write_text(json.dumps({"format": FORMAT + 1}))
    with pytest.raises(ModelError, match="Upgrade Mojimate"):
        Registry().load(tmp_path)


def test_serving_imports_no_training_library():
    script = (
        "import sys; from mojimate.classifiers import Suggester; Suggester.load().suggest('你好');"
        "print(*{'sklearn', 'scipy', 'torch', 'telegram', 'sqlalchemy'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert (done.stdout.strip(), done.stderr) == (b"", b"")
