"""What a reader gives: a case and its model as plain data, with expressions for numbers."""
