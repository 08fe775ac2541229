"""Writers of results, stored objects, mined features and products. Start at `table`, which lists the formats.

To add a format, give it a module here and a row in `table.WRITERS`. The module has `render_results(results, options)`
and `render_objects(objects, options)`, and `render_mined` and `render_products` if it takes those. Each yields the
text piece by piece, so that a long stream takes little memory. `vcard` is a short example. Then give the format a row
in docs/formats.md. The modules that are not in the table are helpers: `keys` chooses citation keys, `originals` gives
imported entries back in their own format, and `products` lays out catalogues.
"""
