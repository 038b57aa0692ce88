"""Making a target labeller from raw parallel text."""
