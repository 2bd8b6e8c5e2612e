"""Methods that search among subsets by fitting a predictor to each."""
