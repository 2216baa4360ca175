"""What a handler talks with: the update in hand, keyboards, translations and reports."""
