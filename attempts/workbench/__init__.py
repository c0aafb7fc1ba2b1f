"""The page on which an attempt is worked, and what it reads."""
