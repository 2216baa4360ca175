"""The encoder, the n-grams, the heads that read them, and their folder on disk."""
