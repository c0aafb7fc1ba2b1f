"""The pages that belong to no one package."""
