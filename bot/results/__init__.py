"""Test reports to results. Nothing here reads a file: reports come as bytes, from anyone."""
