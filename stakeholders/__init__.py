"""The customer's scripted staff: the script's schema, the routers and a pure engine."""
