"""The role labeller: one design for every language."""
