"""The recipe of the model of CSL types, ecrf/kinds/citation/record/type_weights.json."""
