"""Splits a name, or a list of names, into CSL-JSON name objects.

`lists` is the way in, and first tries `_plain_lists`. For the rest a model, which training/names/ fits, sorts words
into classes (`words`), finds the organisations (`organisations`) and rates the people (`judgements`) that the
conventions of printed lists give (`people`).

`doubts` settles what the form of a plain list leaves open, and `model` reads the model's file. The compiled modules cut
a list (`_pieces`), read its words (`_words`, `_lexicon`), label its parts (`_chain`) and split its people (`_people`).

Names with no separator between them are not split. The first half of a double family name may be taken for a middle
name, and a rare family name that stands first without a comma for a given name.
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
