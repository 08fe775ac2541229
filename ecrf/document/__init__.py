"""Reading files into text, with its looks where the file has them. Nothing here knows about labels.

Start with `detect`, which opens a file and tells its type. `text` reads plain text, `html` saved web pages, `pdf`
PDFs, and `office` word processors' files. `decoding` turns bytes into text, `compressed` unpacks gzip, xz and bzip2,
and `unsupported` explains why other files cannot be read.

To add a type of document, write its reader here and add it to `FILE_TYPES` in `detect`. Then give each kind that reads
it a finder of blocks in its `finders_by_file_type`.
"""
