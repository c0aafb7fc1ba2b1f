"""The peer for keystroke echo: terminado serving a plain bash, with no sandbox and no recording."""

import asyncio
import sys

from terminado import TermSocket, UniqueTermManager
from tornado.web import Application


async def serve(port: int) -> None:
    manager = UniqueTermManager(shell_command=["bash", "--norc", "-i"])
    Application([("/", TermSocket, {"term_manager": manager})]).listen(port, "127.0.0.1")
    print("ready", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1])))
