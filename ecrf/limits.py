"""Limits on size, nesting and length, well above what real input needs. docs/formats.md says what happens at each."""

MAX_BLOCK_CHARACTERS = 250_000  # a reference that names 5,000 authors has about 80,000
MAX_PIPED_BYTES = 1 << 30  # a document that comes as a stream, and so is held in memory
# A compressed library, corpus or model may unpack to the allowance, plus this many times its size.
MAX_EXPANSION = 100
UNPACKED_ALLOWANCE = 64 << 20
MAX_HOMEPAGE_LINES = 100_000  # of plain text
MAX_JOBS = 256
MAX_CORRECTED_BLOCKS = 10_000  # in one list of the workbench, which the browser holds and sends whole
MAX_LEARNT_CHARACTERS = 1_000_000  # of the corrections that the workbench trains on: about 5,000 references
MAX_LEARNT_MODELS = 4  # that a server keeps; another is trained again when it is needed
MAX_LATEX_CHARACTERS = 50_000_000  # a .bbl file has up to 1,000 for each reference
# Expanding an item's macros may take this many times its characters, and all of a file's items share the allowance too.
MAX_LATEX_EXPANSION = 30
LATEX_ALLOWANCE = 200_000

MAX_PAGE_BYTES = 32 << 20  # a shop's page has 1 or 2 MB
MAX_PAGE_TAGS = 2_000_000  # counted as "<"; a shop's page has 10,000
MAX_PAGE_DEPTH = 1000  # elements inside elements
MAX_ATTRIBUTES = 1000  # of one element
MAX_STYLE_BYTES = 16 << 20  # one page's style sheets together; those past it are not applied
MAX_SELECTOR_CHARACTERS = 400  # in a style sheet
MAX_SELECTOR_STEPS = 10_000_000  # elements tried in matching CSS on one page; a shop's page takes under 100,000

# The command's time for one document, past which its process is stopped. A paper takes a tenth of a second.
MAX_DOCUMENT_SECONDS = 120

MAX_PDF_PAGES = 20_000  # a conference's proceedings have up to 10,000
MAX_PDF_PAGE_CHARACTERS = 200_000  # a dense page has 10,000

# A manuscript of a thousand pages has 20 MB of XML, with a million tags. Its pictures are not unpacked.
MAX_MANUSCRIPT_BYTES = 128 << 20
MAX_MANUSCRIPT_TAGS = 5_000_000  # counted as "<", or in RTF as "\" and "{"
MAX_MANUSCRIPT_PARAGRAPHS = 200_000  # with the empty ones, and those of notes and of tables' cells
MAX_RTF_BYTES = 512 << 20  # with its pictures

# One product's pages form one graph, which takes up to 8 kB for each text between two tags. A page has 1,000 of them.
MAX_MINED_PAGES = 1000
MAX_MINED_FRAGMENTS = 500_000
MAX_NAME_CHARACTERS = 90  # a longer text is not taken for a feature's name
MAX_VALUE_CHARACTERS = 900  # nor for its value

MAX_KIND_CHARACTERS = 20_000_000  # a kind's file, with its word lists
MAX_KIND_ENTRIES = 100  # a kind's attributes; also its word lists, its patterns and its templates
MAX_PHRASE_CHARACTERS = 1000  # one entry of a word list
MAX_KEY_PARTS = 100  # of a dotted key in TOML, on which the parser takes quadratic time and memory
MAX_PATTERN_CHARACTERS = 10_000
MAX_PATTERN_REPEATS = 100_000  # a pattern's counts, such as {4}, with those of groups multiplied
MAX_PATTERN_SECONDS = 1  # one pattern on one block

# The service. A request's text is held in memory, and its files on disk.
MAX_UPLOAD_BYTES = 512 << 20  # one request's files together; a thesis has 50 MB, and a search's export 100
MAX_REQUEST_BYTES = 32 << 20  # any other request; 100,000 references have 25 MB
MAX_REQUEST_FILES = 10_000
MAX_REQUEST_FIELDS = 100_000  # of a form, in which each citation of a list is a field
MAX_ANSWER_CHARACTERS = 250_000_000  # of extracted or merged records; 100,000 references give 100 million
MAX_UPLOADS_IN_HAND = 16  # requests with files, at work or waiting; GROBID's client sends 10 at once
MAX_REQUESTS_IN_HAND = 64  # other requests
MAX_UPLOAD_BYTES_IN_HAND = 1 << 30  # of all those with files; on its way to a worker, a file is in memory twice
MAX_REQUEST_BYTES_IN_HAND = 128 << 20  # of all the others, whose answers are several times as large
MAX_SILENT_SECONDS = 60  # between two pieces of a request, or of an answer that the client reads
MAX_WRITE_WAIT_SECONDS = 15  # for a turn to change the library; an import lets others in every second or two

MAX_LABELS = 4096
MAX_PATHS = 10_000  # n-best paths of one sequence
MAX_THREADS = 1024
MAX_PENALTY = 1e12
MAX_SEQUENCE_WEIGHT = 1e6  # It scales the backward values, which must stay within float32.
# Tokens of one sequence times labels (times n, for n-best paths); also the weights of one model.
MAX_CELLS = 1 << 30
# Dicts inside dicts, in one token's features.
MAX_FEATURE_DEPTH = 32
# A model file's arrays, unpacked.
MAX_MODEL_BYTES = 8 << 30

MAX_GRAPH_STATES = 1 << 28  # of all a factor graph's variables together
MAX_GRAPH_MAGNITUDE = 1e9  # a factor graph's weights and feature values

# One entry of an imported library. A record that names 5,000 authors has about 300,000.
MAX_ENTRY_CHARACTERS = 20_000_000
MAX_MACRO_CHARACTERS = 300_000  # a BibTeX @string, expanded
MAX_ANCESTORS = 16  # crossref and xdata entries that one BibTeX entry inherits from
MAX_XML_DEPTH = 256  # of a library's or a manuscript's elements, and of RTF's groups
MAX_TABLE_COLUMNS = 16_384  # as many as a spreadsheet has
MAX_WORKBOOK_TEXT_BYTES = 1 << 30  # a workbook's shared strings, which are held in memory while its rows are streamed
