"""PCA and LDA, which mix all the columns into a few new axes."""
