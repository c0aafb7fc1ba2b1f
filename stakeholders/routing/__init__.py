"""Routers decide which of a person's topics a message is about."""
