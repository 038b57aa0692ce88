"""Comparing with gold, result tables and benchmarks."""
