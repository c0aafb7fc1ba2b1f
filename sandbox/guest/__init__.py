"""Code that runs inside a sandbox, on a bare interpreter: the standard library and relative
imports only. The host imports the parts that both sides must agree on."""
