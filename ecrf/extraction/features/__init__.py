"""From elements to feature keys."""
