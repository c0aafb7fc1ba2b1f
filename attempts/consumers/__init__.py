"""The websockets of an attempt: its events and chat, and its terminals."""
