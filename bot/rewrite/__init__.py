"""Patches that retire a marker, or lift it for a trial run."""
