"""The discourse parser: segmentation, structure and relations over the shared encoder."""
