"""Makes the header model."""
