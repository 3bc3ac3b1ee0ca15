"""One function for each command: a cohort and options in, a typed result out."""
