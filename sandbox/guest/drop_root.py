"""Started by root in place of bubblewrap, which must never run as root.

An ordinary user cannot reach folders under root's home. So bind each source somewhere
reachable, in a mount namespace of our own, then give up root and become bubblewrap.

Usage: drop_root.py UID STAGE COUNT SOURCE... COMMAND...
"""

import ctypes
import os
import stat
import sys

CLONE_NEWNS, MS_BIND, MS_REC, MS_PRIVATE = 0x20000, 0x1000, 0x4000, 0x40000


def main() -> None:
    uid, stage, count = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    sources, command = sys.argv[4 : 4 + count], sys.argv[4 + count :]
    libc = ctypes.CDLL(None, use_errno=True)

    def check(status: int, action: str) -> None:
        if status:
            sys.exit(f"could not {action}: {os.strerror(ctypes.get_errno())}")

    def mount(source: str, target: str, kind: bytes | None, flags: int) -> None:
        status = libc.mount(source.encode(), target.encode(), kind, ctypes.c_ulong(flags), None)
        check(status, f"mount {target}")

    check(libc.unshare(CLONE_NEWNS), "make a mount namespace")
    mount("none", "/", None, MS_REC | MS_PRIVATE)
    handles = [os.open(source, os.O_PATH) for source in sources]
    mount("tmpfs", stage, b"tmpfs", 0)
    os.umask(0o022)
    for index, handle in enumerate(handles):
        target = f"{stage}/{index}"
        if stat.S_ISDIR(os.fstat(handle).st_mode):
            os.mkdir(target)
        else:
            os.close(os.open(target, os.O_CREAT))
        mount(f"/proc/self/fd/{handle}", target, None, MS_BIND | MS_REC)
    os.chdir("/")
    os.setgroups([])
    os.setresgid(uid, uid, uid)
    os.setresuid(uid, uid, uid)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
