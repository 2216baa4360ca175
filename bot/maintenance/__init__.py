"""Work beside the conversation: housekeeping, and retraining in a process of its own."""
