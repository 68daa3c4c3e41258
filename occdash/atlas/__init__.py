"""Profiles, the atlases made of them, and placing new problems on an atlas."""
