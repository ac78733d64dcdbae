"""Accounts, seats, and what each role may do."""
