"""The lasso and the elastic net.

`lasso` takes the `fits` of all the folds down one path. Each moves by coordinate `descent`, for
classes and wide tables within `proximal` Newton steps.
"""
