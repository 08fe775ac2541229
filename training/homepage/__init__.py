"""Makes the homepage model."""
