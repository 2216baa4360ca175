"""Reads labelled texts from the files that people have."""
