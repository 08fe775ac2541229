"""What runs the jobs and writes their results."""
