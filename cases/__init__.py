"""Cases: the format, versions, the catalog, world building, grading and admission."""
