"""The phrasebook and the word lists."""
