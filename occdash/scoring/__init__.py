"""The model that turns rows into verdicts."""
