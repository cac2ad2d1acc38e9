"""Stopgap. The public surface is the command line; these modules are private (see docs/compatibility.md)."""
