"""What the languages share in taking a workaround's macro out of a file, or in switching it off."""
