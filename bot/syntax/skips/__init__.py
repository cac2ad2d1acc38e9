"""What the languages share in taking a skip out of a file."""
