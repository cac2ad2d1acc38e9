"""What a change does to the markers. `pairs` compares two scans, `closings` reads keywords, and `findings` judges."""
