"""Turns a log into a game, and decides what may be appended to it."""
