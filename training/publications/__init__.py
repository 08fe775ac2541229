"""Makes the publications model."""
