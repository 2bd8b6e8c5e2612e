"""Methods that score columns without fitting a predictor, and summaries to draw beside them."""
