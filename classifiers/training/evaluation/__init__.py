"""Scores and compares classifiers, in the terminal and in a report."""
