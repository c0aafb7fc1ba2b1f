"""Delivered code item by item, in the real sandbox."""

JOB = """
    import atexit, os, subprocess, sys, time
    print("loading")
    turns = []

    def say(text, loud=False):
        print('{"id": 1, "value": "stray"}')
        os.write(1, b"no newline")
        turns.append(text.upper() if loud else text)
        return turns

    def run(code):
        return eval(code)

    def start_child():
        code = "import time\\nwhile True: open('beat', 'a').write('.'); time.sleep(0.005)"
        subprocess.Popen([sys.executable, "-c", code], start_new_session=True)
        while not os.path.exists("beat"):
            time.sleep(0.005)
"""


def calls(as_grader, *codes, limits=""):
    body = f"""
        with Worker(system, "job", {limits}) as job:
            return [outcome(job.call, "run", code) for code in {codes!r}]
    """
    return as_grader(body, JOB)


def test_a_conversation_keeps_its_memory_and_stray_prints_are_not_answers(as_grader):
    body = """
        with Worker(system, "job") as job:
            return [job.call("say", "héllo"), job.call("say", "again", loud=True)]
    """
    assert as_grader(body, JOB) == [["héllo"], ["héllo", "AGAIN"]]


def test_it_finds_no_later_item_and_no_parameters(as_grader):
    environment = "[name for name in os.environ if 'FDEGYM' in name]"
    found = calls(as_grader, "sys.stdin.read()", "os.listdir('/tmp')", environment, "sys.argv")
    assert found == ["", [], [], ["-c"]]


def test_a_bad_item_fails_alone_and_the_process_lives_on(as_grader):
    found = calls(as_grader, "say('a')", "1 / 0", "float('nan')", "{1}", "turns")
    unreadable = "failed: returned something that is not JSON data"
    assert found == [["a"], "failed: raised an error", unreadable, unreadable, ["a"]]


def test_it_is_restarted_after_a_crash_a_hang_or_a_flood(as_grader):
    codes = ["say('a')", "os._exit(3)", "turns", "time.sleep(60)", "'x' * 99_999", "10 ** 400", "1"]
    assert calls(as_grader, *codes, limits="call_seconds=1, max_bytes=9999, restarts=4") == [
        ["a"],
        "failed: stopped with an error",
        [],
        "failed: did not answer within 1 seconds",
        "failed: printed far more output than its input could account for",
        "failed: returned something that is not JSON data",
        1,
    ]


def test_restarts_run_out(as_grader):
    found = calls(as_grader, "sys.exit()", "1", "sys.exit()", "2", limits="restarts=1")
    assert found == ["failed: stopped with an error", 1, *["failed: stopped with an error"] * 2]


def test_the_total_time_runs_out(as_grader):
    found = calls(as_grader, *["time.sleep(0.4)"] * 4, "1", limits="total_seconds=1")
    assert found[-3:] == ["failed: used up its 1 seconds in all"] * 3


def test_a_module_that_cannot_be_imported_is_tried_once(as_grader):
    body = """
        with Worker(system, "job") as job:
            return [outcome(job.call, "run") for _ in range(3)], (system / "tries").read_text()
    """
    job = "open('tries', 'a').write('.'); import missing"
    assert as_grader(body, job) == [["failed: did not start"] * 3, "."]


def test_a_delivered_file_does_not_replace_a_module_that_the_host_needs(as_grader):
    body = """
        (system / "traceback.py").write_text("raise SystemExit")
        with Worker(system, "job") as job:
            return job.call("run", "1")
    """
    assert as_grader(body, JOB) == 1


def test_it_may_save_its_files_on_closing(as_grader):
    body = """
        with Worker(system, "job") as job:
            job.call("run", "bool(atexit.register(lambda: open('saved', 'w').write('yes')))")
        return read_output(system / "saved").decode()
    """
    assert as_grader(body, JOB) == "yes"


def test_a_child_in_its_own_session_ends_with_a_hung_worker(as_grader):
    body = """
        with Worker(system, "job", call_seconds=2) as job:
            job.call("start_child")
            outcome(job.call, "run", "time.sleep(60)")
        sizes = []
        for _ in range(2):
            time.sleep(0.3)
            sizes.append((system / "beat").stat().st_size)
        return sizes
    """
    first, second = as_grader(body, JOB)
    assert first == second
