"""The default model: its folder, its back ends and the analysis that it gives."""
