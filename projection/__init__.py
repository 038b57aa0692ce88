"""Carrying annotations across a translation."""
