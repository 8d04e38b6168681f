"""Each module describes one public surface as lines of text."""
