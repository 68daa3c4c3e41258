"""The map's page: its view state, figures and panels."""
