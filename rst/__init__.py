"""Discourse trees: types, formats, inventories and metrics."""
