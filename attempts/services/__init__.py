"""Everything that changes an attempt. Pages, websockets, tasks and commands all come here."""
