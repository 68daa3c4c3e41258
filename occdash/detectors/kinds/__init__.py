"""The map's detectors: one small class each, by kind."""
