"""A fitted model to its file and back."""
