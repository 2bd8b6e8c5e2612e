"""What a search among subsets needs: fits to many of them, and ways to compare those."""
