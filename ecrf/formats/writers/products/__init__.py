"""A catalogue's products in other formats than JSON Lines: `sheet` for CSV, `text`, and `page` for HTML.

The sheet and the page share their `columns`, and all three share the handling of `prices`. The page is drawn in
the browser, by the scripts of this folder, which `page` joins into one.
"""
