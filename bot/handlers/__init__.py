"""The conversation itself, one subject a module. ``commands.py`` and ``router.py`` wire it up."""
