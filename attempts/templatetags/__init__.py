"""Template filters for scores and conditions."""
