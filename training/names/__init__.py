"""The recipe of the model of names, ecrf/text/names/model.bin."""
