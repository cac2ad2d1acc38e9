"""GitLab's tickets, from the sites that the operator lists. It only reads, and keeps no free text."""
