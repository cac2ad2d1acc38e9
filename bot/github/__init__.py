"""Everything that talks to GitHub: signing in, reading issues, and carrying out a plan."""
