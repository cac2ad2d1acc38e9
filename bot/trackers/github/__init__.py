"""Issues and pull requests on GitHub, as tickets."""
