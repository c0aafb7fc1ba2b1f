"""Delivered code as a batch job, and the files that it leaves, in the real sandbox."""


def test_a_job_gets_more_input_than_a_pipe_holds_and_its_errors_are_not_output(as_grader):
    job = "import sys; print('noise', file=sys.stderr); print(len(sys.stdin.read()), sys.argv[1])"
    body = "return run_python(['job.py', 'é'], cwd=system, stdin='x' * 500_000)"
    assert as_grader(body, job) == "500000 é\n"


def test_each_way_of_failing_has_its_own_sentence(as_grader):
    body = """
        def run(code, **limits):
            return outcome(run_python, ["-c", code], **{"cwd": system, **limits})
        return [
            run("print('partial'); raise KeyError('held-out')"),
            run("import time; time.sleep(60)", seconds=0.5, stdin="x" * 500_000),
            run("while True: print('x' * 999)", max_bytes=10_000),
            run("pass", cwd=system / "gone"),
        ]
    """
    assert as_grader(body) == [
        "failed: stopped with an error",
        "failed: did not finish within 0.5 seconds",
        "failed: printed far more output than its input could account for",
        "failed: was not where it should be",
    ]


def test_the_traceback_is_kept_apart_for_the_author(as_grader):
    body = """
        try:
            run_python(["job.py"], cwd=system)
        except DeliveryFailed as failure:
            return failure.detail
    """
    assert as_grader(body, "raise KeyError('miles')").endswith("KeyError: 'miles'\n")


def test_only_an_ordinary_file_is_read_back(as_grader):
    job = """
        import os, sys
        os.chdir(sys.argv[1])
        open("plain", "w").write("answer")
        open("large", "w").write("x" * 101)
        os.symlink("plain", "link")
        os.symlink(".", "linked_folder")
        os.mkfifo("pipe")
        os.mkdir("folder")
    """
    body = """
        names = ["large", "link", "linked_folder/plain", "pipe", "pipe/plain", "folder", "absent"]
        with scratch_folder() as folder:
            run_python(["job.py", folder], cwd=system)
            plain = read_output(folder / "plain").decode()
            others = [outcome(read_output, folder / name, 100) for name in names]
        return plain, others, folder.exists()
    """
    plain, (large, *others), left = as_grader(body, job)
    assert (plain, left) == ("answer", False)
    assert "far more" in large
    assert all(each.startswith("failed: left no ordinary file") for each in others)


def test_a_pipe_in_place_of_the_scratch_folder_stalls_nothing(as_grader):
    body = """
        with scratch_folder() as folder:
            run_python(["job.py", folder], cwd=system)
            return outcome(read_output, folder / "out.csv")
    """
    job = "import os, sys; os.rmdir(sys.argv[1]); os.mkfifo(sys.argv[1])"
    assert as_grader(body, job) == "failed: left no ordinary file named out.csv"
