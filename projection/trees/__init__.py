"""Carrying a discourse tree onto a translation."""
