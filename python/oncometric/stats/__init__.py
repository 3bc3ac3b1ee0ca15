"""Linear algebra, folds, scores and tests of significance, on arrays alone."""
