"""Reading manuscripts, which are word processors' files: .docx, .odt and .rtf.

Start with `reader.read_manuscript`. It hands the file to `docx`, `odt` or `rtf`, and each of those feeds a
`manuscript.Story` with text, formats and fields. `archive` opens the two zipped types within the limits, `numbering`
prints automatic numbers, and `symbols` translates symbol fonts. `page` sets the first page, to give the text places.
"""
