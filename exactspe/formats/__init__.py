"""Case files, and the models of other tools."""
