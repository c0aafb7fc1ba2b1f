"""Run a command or a terminal in isolation, and touch an untrusted folder safely."""
