"""Makes the matching model."""
