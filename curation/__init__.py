"""Curators' work on cases: the admin pages, and the jobs behind them."""
