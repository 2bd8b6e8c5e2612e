"""From a file to a Dataset, and from that to the `design` matrix.

`reading` gives a typed table, with `cells` to read its text. `dataset` then takes these steps:
`choices` checks the arguments, `columns` copies the cells as numbers, `missing_codes` blanks some,
`rows` and `target` settle what is predicted, `roles` and `schema` make the features, `copies` and
`planning` make the folds, and `audit` looks for traps.
"""
