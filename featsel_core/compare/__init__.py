"""Methods judged side by side on rows that none of them saw, and the columns to keep."""


def compare() -> None:
    raise NotImplementedError
