"""The workbench: its page, its JSON routes and its websockets."""
