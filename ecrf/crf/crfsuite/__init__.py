"""What programs written for CRFsuite expect: its model file, its tagger and its training log.

`model_file` reads and writes the file, whose names are kept in the tables of `string_table`.
"""
