"""The benchmark suite, which compares ecrf with its peers and with the two papers: python -m benchmarks

Start at jobs.py, which lists every job. suite/ runs them and writes the report. The jobs themselves are in speed/,
accuracy/ and papers/, and generated/ invents data for those that can run without a corpus.
"""
