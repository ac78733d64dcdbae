"""The rules. Nothing here knows of Django, reads a clock or has a source of chance of its own."""
