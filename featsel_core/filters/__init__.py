"""Methods that score columns without fitting a predictor."""
