"""A module for each area, each with a list `RACES`."""
