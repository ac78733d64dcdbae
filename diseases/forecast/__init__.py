"""Exact odds, from running the rules over every outcome of the dice."""
