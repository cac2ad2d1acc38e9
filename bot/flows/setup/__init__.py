"""`stopgap init` and `stopgap setup`."""
