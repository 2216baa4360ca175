"""Finds grave news, and says which emoji that leaves."""
