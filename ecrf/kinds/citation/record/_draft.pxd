cimport cython


@cython.final
cdef class Draft:
    cdef readonly object text, spans
    cdef readonly dict record
    cdef readonly bint has_twins, may_be_online
    cdef public object fields, unclaimed, notes, surplus, cut_roles, institutions, codes, date_text
    cdef public Py_ssize_t n_read
    cdef public double confidence
    cdef public bint has_in_cue, has_patent_roles
    cdef object known_labels
