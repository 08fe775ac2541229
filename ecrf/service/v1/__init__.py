"""The JSON interface for programs. Its results, objects and products are those of `-f jsonl`."""
