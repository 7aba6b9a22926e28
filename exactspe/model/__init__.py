"""Models, policies and discounts."""
