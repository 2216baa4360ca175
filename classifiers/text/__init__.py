"""A message read once: its normalised words, its emoji and its language."""
