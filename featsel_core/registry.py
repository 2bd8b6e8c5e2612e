"""Every selection method, a line each, in the order that the pages offer them."""

# ruff: noqa: I001, F401
from featsel_core import selection

# Filters

# Wrappers

# Embedded

METHODS: dict[str, type[selection.Method]] = {
    name: member
    for name, member in globals().copy().items()
    if isinstance(member, type) and issubclass(member, selection.Method)
}
