"""Trains, evaluates and compares classifiers on an operator's own data.

`options` and `trained` are light; the modules that fit import scikit-learn, gensim or PyTorch.
"""
