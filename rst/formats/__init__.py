"""Files of discourse trees."""
