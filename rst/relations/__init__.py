"""The classifier of relations between given pairs of units."""
