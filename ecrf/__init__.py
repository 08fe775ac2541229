"""Turn messy text into structured records."""
