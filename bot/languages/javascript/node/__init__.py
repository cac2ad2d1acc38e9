"""Tests of the version of Node."""
