"""The conversation itself, one subject a module. ``dispatch/`` wires it up."""
