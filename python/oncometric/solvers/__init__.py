"""The optimisers behind the learners."""
