"""The check of a change, for `stopgap check`, the Action and the App."""
