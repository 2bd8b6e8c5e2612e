"""Fitting and scoring that the selection methods share.

`linear`, `sparse` and `trees` hold the solvers, `learners` offers them by name, and `subsets` fits
one of them to many sets of features. `scoring` and `curve` judge the fits.
"""
