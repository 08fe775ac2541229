"""Turns several shops' pages for one product into (feature, value) tuples. It opens no page and starts no process.

Start at `results.mine_pages`. `candidates/` proposes tuples and describes them by cues, and `shops` learns templates
and a lexicon from the whole crawl. `inference` builds one factor graph over a product's pages (`graph`, `pair_factors`,
`phrases`), adapts it to the shops' layouts (`em`), aligns the tuples across pages (`attributes`) and judges which
features matter (`importance`).

A feature here is a feature of the product. The observed features of the graph's variables are called cues.

A page that prints one fact under two unrelated names makes two attributes of it. A bare amount in a title, such as "10
sec", may take the attribute that such amounts have on other products. Counts of votes pass for features if their levels
and heading are in a language for which there are no words here.
"""
