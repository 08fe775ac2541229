"""Fits the prior weights of mining. `train` does the fitting, and `gold` reads the labelled products."""
