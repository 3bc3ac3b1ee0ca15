"""The scikit-learn estimators: thin fronts on the steps and the learners."""
