"""What numpy serves is what scikit-learn fitted."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from mojimate.classifiers.models.heads import softmax
from mojimate.classifiers.training.estimators import calibration, forest_head, linear_head, mlp_head


@pytest.fixture(params=[2, 5])
def data(request):
    rows, labels = make_classification(
        300, 12, n_informative=8, n_classes=request.param, random_state=0
    )
    return rows.astype(np.float32), labels


def test_svm_parity(data):
    svm = LinearSVC().fit(*data)
    scores = linear_head(svm).scores(data[0])
    margins = scores if scores.shape[1] > 2 else scores[:, 1] - scores[:, 0]
    np.testing.assert_allclose(margins, svm.decision_function(data[0]), atol=1e-4)


def test_forest_parity(data):
    forest = RandomForestClassifier(10, min_samples_leaf=3, random_state=0).fit(*data)
    unseen = data[0] + np.float32(0.3)
    votes = forest_head(forest).votes(unseen)
    np.testing.assert_allclose(votes, forest.predict_proba(unseen), atol=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_mlp_parity(data):
    mlp = MLPClassifier((16,), max_iter=30, random_state=0).fit(*data)
    served = mlp_head(mlp).probabilities(data[0])
    np.testing.assert_allclose(served, mlp.predict_proba(data[0]), atol=1e-4)


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    logits = random.normal(size=(4000, 4))
    labels = np.array([random.choice(4, p=row) for row in softmax(logits)])
    scale, _ = calibration(logits * 5, labels)
    assert scale == pytest.approx(0.2, abs=0.02)
