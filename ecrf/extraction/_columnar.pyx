"""Sets one field of many items."""

from cpython.object cimport PyObject_GenericSetAttr


def set_each(list items not None, str name not None, values):
    """Give each item the next of the values, as `object.__setattr__` would. That sets a frozen dataclass's too."""
    values = iter(values)
    for item in items:
        value = next(values, values)
        if value is values:
            raise ValueError(f"there are too few values of {name}")
        PyObject_GenericSetAttr(item, name, value)
