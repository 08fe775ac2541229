"""Makes the mining model."""
