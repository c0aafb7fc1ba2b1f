"""Helpers that know nothing of this case's story."""
