"""The reference engine, which applies each definition as it reads."""
