"""Thin views: each finds its attempt, calls one service or selector, and answers."""
