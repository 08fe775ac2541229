"""The shipped models on labelled data, and the measures that score them."""
