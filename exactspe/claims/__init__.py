"""From a claim about one model to its verdict."""
