"""Add parsed fields to a table that has a column of references.

python examples/with_pandas.py
"""

import pandas as pd

import ecrf


def parsed(references: pd.Series) -> pd.DataFrame:
    """A row for each reference, under the same index. A gap in the column gives an empty row."""
    results = ecrf.load("citation").extract_many(references.fillna(""))
    rows = [
        {
            "first_author": (result.record.get("author") or [{}])[0].get("family"),
            "year": result.record.get("issued", {}).get("date-parts", [[None]])[0][0],
            "title": result.record.get("title"),
            "confidence": result.confidence,
        }
        for result in results
    ]
    table = pd.DataFrame(rows, index=references.index, columns=["first_author", "year", "title", "confidence"])
    return table.astype({"year": "Int64"})


if __name__ == "__main__":
    readings = pd.DataFrame(
        {
            "reference": [
                "Knuth, D. E. (1984). Literate programming. The Computer Journal, 27(2), 97-111.",
                None,
                "S. Chaudhuri and L. Gravano. Evaluating top-k selection queries. In VLDB, 1999.",
            ]
        },
        index=["week 1", "week 2", "week 3"],
    )
    readings = readings.join(parsed(readings["reference"]))
    print(readings.drop(columns="reference").to_string())
