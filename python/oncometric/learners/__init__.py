"""One file per learner. Each defines `LEARNER`, and has a line in `oncometric.methods`."""
