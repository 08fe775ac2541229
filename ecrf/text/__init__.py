"""Plain functions of strings."""
