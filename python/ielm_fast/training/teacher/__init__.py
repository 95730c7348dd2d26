"""The teacher: candidates from a dependency parse, ranked by a model fitted on CaRB dev."""
