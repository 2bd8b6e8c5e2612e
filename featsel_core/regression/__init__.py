"""The regression lab: models to fit, judge, save and predict with."""
