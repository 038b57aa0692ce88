"""Carry semantic roles and discourse trees from English to Russian."""
