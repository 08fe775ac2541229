"""A user's own kind of object, from a short description."""
