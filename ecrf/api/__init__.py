"""All that a user can do. The functions and classes of `ecrf` are defined here, and the command calls them.

Start at `models` (`load`, `train`, `evaluate`) and `extractor`. `database`, `dedupe` (with `searches`), `mining` and
`writing` hold the other entry points. The rest carries input to a model: `folders` lists files, `files` turns each into
tasks, `lines` finds the blocks of plain text, `corrected` those of corrected results, and `batches` labels a stream of
blocks. `ingest` does the same while it stores the results, and `correcting` while a person corrects them. Both have
workers find the blocks, through `finding`. These serve `database`: `importing`, `stored_kinds`, `subsets`, `keys`,
`citations`, `editing` with `fields`, `explaining`, `rematching`, `saving`, and `settling` with `pairs`.
`serving` holds what only a server needs, and `workers` its processes.

`pieces` and `comparing` share an import or a `dedupe` among workers, and `prisma` counts a database's imports.
`exports` refuses a library that is given as text, and `naming` names streams. `catalogue` and `mining` take pages from
`crawl` through `shop_pages`; `mixed_pages` finds those of other products. `assembling` puts a product together,
`stored_products` stores it, and `products` reads it back.
"""
