"""The public names, in two groups by what they cost to import."""

from perenos_core.processes import shorten_spinning

shorten_spinning()
