"""All that a user can do."""
