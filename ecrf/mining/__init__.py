"""Features of one product, mined from several pages on one factor graph."""
