"""The gateway in real processes, which have the key in their environment."""

from tests.gateway.support import KEY, SAY, set_engagement
from tests.installation import Installation, stop_supervisors
from tests.visitor import Visitor

LOOK = f"""
import glob, os
def places_with_the_key():
    paths = glob.glob("/proc/[0-9]*/environ") + glob.glob("/proc/[0-9]*/cmdline")
    for top in ("/workspace", "/tmp", "/opt/fdegym", "/etc", "/run", *glob.glob("/private-*")):
        paths += glob.glob(top + "/**", recursive=True)
    readable = [path for path in paths if os.path.isfile(path) and os.access(path, os.R_OK)]
    small = [path for path in readable if os.path.getsize(path) < 100_000]
    assert "/proc/%d/environ" % os.getpid() in small
    return [path for path in small if {KEY[::-1]!r}[::-1].encode() in open(path, "rb").read()]
"""


def test_the_caps_outlast_every_process_and_the_key_stays_outside(tmp_path, case, model):
    set_engagement(case, dev_llm_calls=3)
    with open(case / "grader.py", "a") as grader:
        grader.write(f"{LOOK}\nassert not places_with_the_key()\n")
    endpoint = {"MODEL_BASE_URL": model.url, "MODEL_NAME": "small", "MODEL_API_KEY": KEY}
    with Installation(tmp_path, ROUTER="words", **endpoint) as site:
        site.publish(case)
        desk = Visitor(site.serve()).start(case.name)
        (desk.workspace / "say.py").write_text(f"{SAY}{LOOK}\nprint(say(sys.argv[1].upper()))\n")
        (desk.workspace / "system/desk.py").write_text(
            f"{SAY}{LOOK}\nname = lambda enquiry: places_with_the_key() or say(enquiry)\n"
        )
        with desk.terminal() as terminal:
            assert terminal.run("python3 say.py one") == "ONE"
            terminal.socket.send(b"until [ -e go ]; do sleep 0.1; done; python3 say.py two\n")
            terminal.read_until(b"two")
            site.kill()
        # So that the call is made while nobody is there to answer.
        (desk.workspace / "go").touch()
        site.serve()
        with desk.terminal(session=terminal.greeting["session"], offset=terminal.offset) as again:
            again.read_until(b"TWO")
        site.kill()

        stop_supervisors(site.data)
        look = "python3 -c 'import say; print(say.places_with_the_key())' four"
        said = desk.execute(f"python3 say.py three; {look}").stdout.splitlines()
        assert said == ["THREE", "HTTP 429: The cap of 3 calls has been reached.", "[]"]
        assert site.json("submit", desk.attempt)["replies"] == ["umbrella", "watch"]
