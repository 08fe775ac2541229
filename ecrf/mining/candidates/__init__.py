"""Candidate tuples."""
