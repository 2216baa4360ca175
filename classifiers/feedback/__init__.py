"""What is learned on top of the shipped model: personal memory, and retrained versions."""
