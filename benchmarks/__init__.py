"""Speed, growth and accuracy, beside peers and the papers: python -m benchmarks"""
