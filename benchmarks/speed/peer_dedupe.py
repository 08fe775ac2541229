"""Does the job of `ecrf dedupe` with bib-dedupe, on one core. It is run as a script, to time the whole process.

python peer_dedupe.py RECORDS.csv MERGED.csv GROUPS.json
"""

import json
import sys
from pathlib import Path


def main(records_path: str, merged_path: str, groups_path: str) -> None:
    import pandas
    from bib_dedupe.bib_dedupe import block, cluster, match, merge, prep

    records = pandas.read_csv(records_path)
    groups = cluster(match(block(prep(records, cpu=1), cpu=1), cpu=1))
    merge(records, duplicate_id_sets=groups).to_csv(merged_path, index=False)
    Path(groups_path).write_text(json.dumps(groups), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
