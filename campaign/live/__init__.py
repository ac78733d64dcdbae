"""Keeps open pages current. Pages write by POST; sockets only push."""
