"""The command line, as a script would use it."""

import json
import os
import pty
import re
import shutil
import stat

import pytest
import requests

from tests.installation import Installation
from tests.support import FERRY, ROOT, model_folder
from tests.tiny_case import write_case, zipped


@pytest.fixture
def attempt(site):
    return site.json("start", "ferry_standby")["attempt"]


def one_line_failure(done):
    assert done.returncode and not done.stdout and done.stderr.count("\n") == 1, done
    return done.stderr


def test_serve_prints_its_address_and_a_link_for_the_first_admin(site):
    assert f"FDE-Gym is at {site.url}/" in site.output
    with requests.Session() as http:
        http.trust_env = False
        assert "password" in http.get(re.search(r"one-time link: (\S+)", site.output)[1]).text
        assert "URLconf" not in http.get(f"{site.url}/nowhere").text
    assert stat.S_IMODE(site.data.stat().st_mode) == 0o700


def test_serve_says_when_its_port_is_taken(site):
    assert "--port" in one_line_failure(site.run("serve", "--port", site.port, check=False))


def test_doctor_finds_nothing_wrong(site):
    model_folder()
    assert [line.split()[0] for line in site.run("doctor").stdout.splitlines()] == ["ok"] * 4


def test_without_a_sandbox_nothing_runs_and_the_fix_is_named(tmp_path):
    with Installation(tmp_path) as bare:
        bare.environment["PATH"] = str(tmp_path)
        for words in (["doctor"], ["serve"], ["start", FERRY]):
            done = bare.run(*words, check=False)
            assert done.returncode and "install bubblewrap" in done.stdout + done.stderr


def test_every_bundled_case_is_listed_unless_some_are_named(site, tmp_path):
    with Installation(tmp_path, BUNDLED_CASES="") as whole:
        listed = {case["id"]: case for case in whole.json("cases", "list")}
    assert listed.keys() == {path.parent.name for path in ROOT.glob("cases/library/*/npcs.json")}
    assert len(listed["drilling_downtime"]["variants"]) == 5
    assert "drilling_downtime" not in {case["id"] for case in site.json("cases", "list")}


def test_a_misspelt_bundled_case_stops_the_start(tmp_path):
    with Installation(tmp_path, BUNDLED_CASES="first_day, driling") as site:
        said = one_line_failure(site.run("cases", "list", check=False))
    assert re.search("FDEGYM_BUNDLED_CASES: .*not 'driling'", said)


def test_exec_passes_on_input_output_status_and_arguments(site, attempt):
    script = 'cat; echo "$@" >&2; pwd; exit 7'
    words = ["sh", "-c", script, "sh", "--", "--json", "$HOME"]
    done = site.run("exec", attempt, "--", *words, stdin="é\n", check=False)
    assert (done.returncode, done.stdout, done.stderr) == (
        7,
        "é\n/workspace\n",
        "-- --json $HOME\n",
    )


def test_exec_stops_a_command_that_runs_out_of_time(site, attempt):
    done = site.run("exec", attempt, "--timeout", "0.5", "--", "sleep", "600", check=False)
    assert "ran out of time" in one_line_failure(done) and done.returncode == 124


def test_shell_gives_a_real_terminal(site, attempt):
    ours, theirs = pty.openpty()
    with site.popen("shell", attempt, stdin=theirs, stdout=theirs, stderr=theirs) as shell:
        printed = b""
        while b"workspace" not in printed:
            printed += os.read(ours, 4096)
        os.write(ours, b"test -t 0 && bin/ask ravi What is the limit; exit 3\n")
        while b"Over 7 tonnes" not in printed:
            printed += os.read(ours, 4096)
        assert shell.wait() == 3
    os.close(ours), os.close(theirs)


def test_a_second_hand_over_returns_the_first_result(site, attempt):
    racing = [site.popen("submit", attempt, "--json", stdout=-1) for _ in range(2)]
    first, second = (json.loads(each.communicate()[0]) for each in racing)
    (site.data / "attempts" / attempt / "workspace/system/standby/rule.py").write_text("broken(")
    assert first == second == site.json("submit", attempt)
    assert "handed over" in one_line_failure(site.run("exec", attempt, "--", "ls", check=False))


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["start", "nothing"], "nothing"),
        (["start", "ferry_standby", "--variant", "x"], "has no variant 'x'"),
        (["start", "ferry_standby", "--level", "L9"], "L9"),
        (["exec", "123", "--", "ls"], "no attempt '123'"),
        (["submit"], "ATTEMPT"),
        (["cases", "check"], "--all"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(site, words, said):
    assert said in one_line_failure(site.run(*words, check=False))


def test_a_malformed_case_is_refused_with_its_file_and_key(site, tmp_path):
    case = shutil.copytree(FERRY, tmp_path / "broken")
    (case / "truth.json").write_text('{"key_stakeholder_facts": "F_limit"}')
    said = one_line_failure(site.run("start", case, check=False))
    assert "truth.json: key_stakeholder_facts: expected a valid list" in said


def test_a_case_is_imported_sealed_started_and_exported(site, tmp_path):
    imported = site.json("cases", "import", zipped(write_case(tmp_path)))
    assert (imported["id"], imported["status"], imported["admitted"]) == ("till", "draft", False)
    assert site.json("cases", "seal", "till", "--count", 1)["sealed"] == ["sealed-1"]
    listed = {case["id"]: case for case in site.json("cases", "list")}
    assert listed["till"]["variants"] == ["base", "blue", "sealed-1"]
    attempt = site.json("start", "till", "--sealed")["attempt"]
    assert site.json("submit", attempt)["variant"] == "sealed-1"
    exported = site.json("cases", "export", "till")["path"]
    assert site.json("cases", "import", exported)["version"] == imported["version"]


def test_a_failed_admission_names_the_strategy(site, tmp_path):
    case = shutil.copytree(FERRY, tmp_path / "too_easy")
    variants = json.loads((case / "variants.json").read_text())
    (case / "variants.json").write_text(json.dumps({"base": variants["base"]}))
    shutil.copy(case / "solutions/oracle.py", case / "solutions/lucky_guess.py")
    done = site.run("cases", "check", case, check=False)
    assert done.returncode == 1
    assert re.findall(r"FAIL +(\S+) .*at most 0.8", done.stdout) == ["solutions/lucky_guess.py"]


def test_a_part_of_a_case_can_be_checked_and_that_admits_nothing(site, tmp_path):
    case = shutil.copytree(FERRY, tmp_path / "in_part")
    (report,) = site.json("cases", "check", case, "--variant", "base", "--only", "s*/[ol]*.py")
    assert [(entry["name"], entry["passed"]) for entry in report["entries"]] == [
        ("solutions/oracle.py", True),
        ("solutions/literal.py", True),
    ]
    listed = {each["id"]: each for each in site.json("cases", "list")}
    assert not listed["in_part"]["admitted"]
    done = site.run("cases", "check", case, "--only", "oracle", check=False)
    assert "'oracle': expected to match a script's path" in one_line_failure(done)
