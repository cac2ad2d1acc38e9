"""Jira's issues as tickets, from Cloud or Data Center. It only reads, and it asks for no field that holds free text."""
