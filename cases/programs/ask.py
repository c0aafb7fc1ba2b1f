#!/usr/bin/env python3
"""Reach the customer's people from the workspace. Run it with --help."""

import _socket  # the socket module would double this program's run time
import os
import sys

connection = _socket.socket(_socket.AF_UNIX)
try:
    connection.connect("/run/platform/ask.sock")
except OSError:
    sys.exit("This works only in the attempt's own shell: use its terminal or `fdegym exec`.")
words = [os.path.basename(sys.argv[0]), *sys.argv[1:]]
connection.sendall(b"\0".join(map(os.fsencode, words)))
connection.shutdown(_socket.SHUT_WR)
reply = b"".join(iter(lambda: connection.recv(65536), b""))
if not reply:
    sys.exit("The workspace was stopped before an answer came.")
(sys.stderr if reply[0] else sys.stdout).buffer.write(reply[1:] + b"\n")
sys.exit(reply[0])
