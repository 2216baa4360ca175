"""Which handler an update is for, in what order, and only once."""
