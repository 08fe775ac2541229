"""Makes the citation model."""
