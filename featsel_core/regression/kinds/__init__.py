"""The lab's regressors, a module for each or for a few alike, listed in `regression.registry`."""
