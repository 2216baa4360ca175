"""Serves a model from `mojimate train`, with numpy alone."""
