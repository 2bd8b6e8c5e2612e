"""Fitting and scoring that the selection methods share."""
