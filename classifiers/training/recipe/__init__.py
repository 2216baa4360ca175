"""Trains the shipped model: `python -m mojimate.classifiers.rebuild CORPORA`."""
