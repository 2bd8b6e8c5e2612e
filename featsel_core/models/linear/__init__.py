"""Linear models on standardised terms.

Least squares and ridge work from `moments` or by `qr`. `logistic` and `svm` go through the `rows`,
with `newton` minimising one of the `losses`.
"""
