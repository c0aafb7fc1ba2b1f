"""The life of an attempt: its event log, workbench, websockets, grading and debrief."""
