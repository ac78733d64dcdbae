"""The stored log: appending, caching, proving and moving it."""
