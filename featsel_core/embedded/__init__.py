"""Methods that read the importance of columns off one fitted predictor."""
