"""Named rules that remove or repair projected annotations."""
