"""Training of the line and paragraph models, which split pasted lists into references.

Start with `train`. Both models learn from synthetic lists of real and rendered references: `layouts` draws lists with
line breaks, `paragraphs` draws lists without, and `text` invents the other text around them.
"""
