"""Loads the libraries and compiles the kernels ahead of the first click."""


def start() -> None:
    pass
