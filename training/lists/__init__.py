"""Makes the lists model."""
