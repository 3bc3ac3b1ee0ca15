"""Samples from another lab or platform: one alone, a site's own cohort, and several studies in training."""
