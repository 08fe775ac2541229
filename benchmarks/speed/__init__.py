"""Speed beside the peers, and growth with size. Each job runs on generated data where it has no corpus."""
