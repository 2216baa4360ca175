"""The bot as a program of its own: polling, the webhook, health and the doctor."""
