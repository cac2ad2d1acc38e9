"""The ways in which test reports come in."""
