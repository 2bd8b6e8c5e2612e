"""The parts of the regression lab's page."""
