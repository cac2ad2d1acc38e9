"""Holds the traffic of the GitHub stand-in to GitHub's own descriptions of its API."""
