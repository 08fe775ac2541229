"""Plain functions of strings, which know nothing of models, files or databases.

names, dates and identifiers parse those values, for printed references and imported libraries alike. typography repairs
text that came from a PDF, folding gives the form in which texts are compared, printable makes text safe to show, and
patterns has the lazily compiled regular expressions that the whole package uses. composing composes Unicode, scripts
recognises East Asian letters, units reads amounts, and plurals prints counts. Each can be read alone.
_strings, _characters and _hashed are the compiled loops and tables that they share.
"""
