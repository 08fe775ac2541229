"""What programs written for CRFsuite expect: its model file, its tagger and its training log.

`model_file` reads and writes the file, whose names are kept in the tables of `string_table`, under the hash of
`_lookup3`. `tagger` and `training_log` stand in for the classes of python-crfsuite.
"""
