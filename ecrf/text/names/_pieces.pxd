cdef list cut_into_pieces(text)
