"""Gathers what a verdict needs beyond the scan: tickets, decisions, pins and test results."""
