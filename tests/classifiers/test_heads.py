"""What numpy serves is what scikit-learn fitted."""

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

from mojimate.classifiers.models.heads import softmax
from mojimate.classifiers.models.tfidf import side_by_side
from mojimate.classifiers.training.estimators import calibration, fit_forest, fit_mlp, fit_svm
from mojimate.classifiers.training.tfidf import fit_tfidf


@pytest.fixture(params=[2, 5])
def data(request):
    rows, labels = make_classification(
        300, 12, n_informative=8, n_classes=request.param, random_state=0
    )
    return rows.astype(np.float32), labels


def test_svm_parity(data):
    svm = LinearSVC().fit(*data)
    scores = fit_svm(*data, seed=0).scores(data[0])
    margins = scores if scores.shape[1] > 2 else scores[:, 1] - scores[:, 0]
    np.testing.assert_allclose(margins, svm.decision_function(data[0]), atol=0.05)


def test_forest_parity(data):
    forest = RandomForestClassifier(10, min_samples_leaf=3, random_state=0).fit(*data)
    unseen = data[0] + np.float32(0.3)
    votes = fit_forest(*data, seed=0, trees=10, min_samples_leaf=3).votes(unseen)
    np.testing.assert_allclose(votes, forest.predict_proba(unseen), atol=1e-3)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_mlp_parity(data):
    mlp = MLPClassifier((16,), max_iter=30, random_state=0).fit(*data)
    served = fit_mlp(*data, seed=0, units=16, epochs=30).probabilities(data[0])
    np.testing.assert_allclose(served, mlp.predict_proba(data[0]), atol=1e-4)


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    logits = random.normal(size=(4000, 4))
    labels = np.array([random.choice(4, p=row) for row in softmax(logits)])
    scale, _ = calibration(logits * 5, labels)
    assert scale == pytest.approx(0.2, abs=0.02)


TEXTS = [text.split() for text in ("good good day", "bad day", "", "so good", "bad bad so bad")]


def test_tfidf_is_scikit_learns():
    ours = fit_tfidf(TEXTS)
    theirs = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(TEXTS)
    texts = [*TEXTS, ["unknown"], ["day", "unknown"]]
    one, other = ours.transform(texts).toarray(), theirs.transform(texts).toarray()
    np.testing.assert_allclose(one @ one.T, other @ other.T, atol=1e-6)
    assert ours.transform([]).shape == (0, 4)


@pytest.mark.parametrize("fit", [fit_svm, fit_forest, fit_mlp])
def test_each_estimator_takes_terms_beside_dense_columns(fit):
    texts, labels = TEXTS * 20, np.array([0, 1, 2, 0, 1] * 20)
    dense = np.random.default_rng(0).normal(size=(100, 2)).astype("f4") / 10
    rows = side_by_side([fit_tfidf(texts).transform(texts), dense])
    head = fit(rows, labels, seed=0)
    np.testing.assert_array_equal(rows.toarray()[:, 4:], dense)
    np.testing.assert_allclose(head.scores(rows), head.scores(rows.toarray()), atol=1e-5)
    assert (head.scores(rows).argmax(axis=1) == labels).all()
