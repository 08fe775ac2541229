"""Splits a name, or a list of names, into CSL-JSON name objects.

`lists` is the way in, and first tries `_plain_lists`. For the rest a model, which training/names/ fits, sorts words
into classes (`words`), finds the organisations (`organisations`) and rates the people (`judgements`) that the
conventions of printed lists give (`people`).
"""

from ecrf.text.names._plain_lists import split_plain_list
from ecrf.text.names.lists import is_cut_short, split_by_model, split_name, split_names, split_rated_names
from ecrf.text.names.organisations import is_organisation
from ecrf.text.names.people import Name

__all__ = [
    "Name",
    "is_cut_short",
    "is_organisation",
    "split_by_model",
    "split_name",
    "split_names",
    "split_plain_list",
    "split_rated_names",
]
