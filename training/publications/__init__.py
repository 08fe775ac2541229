"""Training of the two models that read publication lists on web pages: the line model and the weights of looks.

Start with `train`. `layouts` invents the labelled pages that both learn from.
"""
