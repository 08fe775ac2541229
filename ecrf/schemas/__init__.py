"""The kinds of stored object."""
