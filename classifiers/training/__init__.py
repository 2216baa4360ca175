"""Trains, evaluates and compares classifiers. Serving imports nothing from here."""
