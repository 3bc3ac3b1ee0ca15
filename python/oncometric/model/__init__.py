"""From expression values to calls and severity scores: everything that is fitted."""
