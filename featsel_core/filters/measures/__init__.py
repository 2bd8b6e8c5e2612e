"""The arithmetic behind the filters: how closely a column follows the target, and its p-value."""
