"""From a file to a Dataset: reading, typing, roles, the audit, folds and the design matrix."""
