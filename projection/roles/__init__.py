"""Projecting semantic roles."""
