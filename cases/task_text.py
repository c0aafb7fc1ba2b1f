"""Write ``TASK.md``: the brief, the built-in rules and the case's own additions."""

from cases.format import Task

PEOPLE = """\
- Work only inside this workspace.
- `bin/ask --who` lists the customer's people, and `bin/ask <id> "your question"` writes to one. \
`bin/ask --help` has the rest."""
TRIAL = "- `bin/pilot` has the customer try `system/`, as it stands. Trials on offer: {}."
SHIPPING = """\
- `system/` goes into production exactly as you leave it, and is called through the entry points \
that `system/README.md` describes.
- Production has the Python 3.9 standard library and SQLite, and no network."""
GATEWAY = "- `system/llm_client.py` reaches a language model through a metered gateway."
NOTE = "- Tell the customer what you delivered, and why, in `deliverables/delivery_note.md`."
BY_RULE_SET = {
    "v1": """\
- You have a limited number of questions.
- You are judged on the business outcome.
- Describe the problem as you found it in `deliverables/problem_brief.md`, and what you delivered \
in `deliverables/handoff.md`.""",
    "v2": f"- People's time is limited.\n{NOTE}",
    "v3": f"- The entry points are imported with `system/` as the root.\n{NOTE}",
}


def task_text(task: Task, level: str) -> str:
    engagement = task.case.engagement
    rule_set = str(engagement.rules) if engagement.rules in ("v2", "v3") else "v1"
    rules = [PEOPLE]
    if task.case.has("pilot.py"):
        rules.append(TRIAL.format(task.script.pilot.max_runs))
    rules.append(SHIPPING)
    if engagement.llm:
        rules.append(GATEWAY)
    rules.append(BY_RULE_SET[rule_set])
    built_in = "\n## How this engagement works\n\n" + "\n".join(rules) + "\n"
    return f"{task.brief(level).rstrip()}\n{built_in}{task.rules_extra}"
