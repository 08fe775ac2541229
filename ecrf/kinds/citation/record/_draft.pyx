# cython: binding=False, always_allow_keywords=False
"""The record that is being built. It is compiled so that `_plain_fields` reaches its attributes directly."""

cimport cython
from cpython.tuple cimport PyTuple_GetItem

cdef frozenset ONLINE_LABELS = frozenset(("url", "note"))


@cython.final
cdef class Draft:
    """A record that is being built, with what the readers of its fields need to share."""

    def __cinit__(self, text, spans):
        self.text, self.spans = text, spans
        self.fields = spans  # to be read: the spans, of which some neighbours may be joined
        self.n_read = 0
        self.unclaimed = ""  # the text with its identifiers and the like blanked, if it has any
        self.record = {"type": ""}  # the type is chosen last, but is the first key
        self.confidence = 1.0  # that the fields were read rightly; a reader that is unsure lowers it
        self.notes = []
        self.surplus = ()  # the labels of the fields that had no place of their own
        self.cut_roles = ()  # those whose names end in "et al."
        self.institutions = ()  # placed once the type is known
        self.codes = ()  # the notes that were labelled as identifiers, such as a docket number
        self.date_text = ""  # the first date as printed, which a later span may complete
        self.has_in_cue = False  # whether "In" stands before the container or its editors
        self.has_patent_roles = False
        self.has_twins = False  # whether two neighbouring spans have one label
        self.may_be_online = False  # whether a label suggests so
        previous = ""
        for span in spans:
            label = <object>PyTuple_GetItem(span, 0)
            self.has_twins |= label == previous
            self.may_be_online |= label in ONLINE_LABELS
            previous = label

    @property
    def labels(self):
        """The set of the spans' labels."""
        if self.known_labels is None:
            self.known_labels = {<object>PyTuple_GetItem(span, 0) for span in self.spans}
        return self.known_labels
