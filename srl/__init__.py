"""Semantic roles: types, formats, rolesets, models and metrics."""
