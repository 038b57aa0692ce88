"""Whole jobs, from files to files. The commands and the Python API both call these."""
