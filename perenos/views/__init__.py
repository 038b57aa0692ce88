"""HTML and SVG views of roles, links and trees."""
