"""Reads the files that a removal or a probe rewrites, and writes them back."""
