"""Standalone programs that run inside a sandbox. They use the standard library only."""
