"""Word and sentence alignment."""
