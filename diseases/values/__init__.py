"""Dice, durations, halves and text, and the field types that are made of them."""
