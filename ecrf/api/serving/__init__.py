"""What a server needs beyond the rest of `ecrf.api`. Nothing here knows of HTTP.

It fills a database through `intake` and `uploads`, and shows it through `browsing`, `reviewing`, `exporting` and
`aliases`. `offloading` hands the long part of that work to a worker, as `dedupe_task` does with a whole search.
`rendering` writes output in memory, and `grobid`, with `papers`, gives what GROBID's clients ask for.
"""
