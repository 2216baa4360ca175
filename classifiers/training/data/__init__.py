"""From rows to distinct examples, and their split into train, dev and test."""
