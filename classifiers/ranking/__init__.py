"""From the classifiers' probabilities to the emoji that are offered."""
