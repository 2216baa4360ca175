"""Reading what Telegram sends, and sending within its limits."""
