"""Trees, forests and boosting.

`bins` turns a table into `coded` rows. `growing` makes `nodes` of those, by `splitting` on
`tallies`; `tree`, `forest` and `boosting` are models made of nodes, and `permutation` judges them.
"""
