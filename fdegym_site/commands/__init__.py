"""The commands of ``fdegym``. Each takes the parsed arguments and returns an exit status."""
