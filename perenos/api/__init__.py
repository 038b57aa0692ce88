"""The public names, in two groups by what they cost to import."""
