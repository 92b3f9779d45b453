"""Recomputes reports' scores from SPEC.md's formulas alone, with the standard library.

Usage: python recompute.py REPORT...
"""

import hashlib
import json
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

WEIGHTS = {"selection": 45, "arguments": 30, "restraint": 10}
DECLARATION = 15
COSTS = {"error": 1.0, "warning": 0.25, "note": 0.05}
Z = 1.959964


def mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


def declaration(report: Any) -> float:
    names = {tool["name"] for tool in report["surface"]["tools"]}
    declared = [it for it in report["defects"] if it.get("basis", "declared") == "declared"]
    burdens: dict[str | None, float] = defaultdict(float)
    if report["rubric"]["version"] == "1.0":
        for defect in declared:
            burdens[defect["tool"]] += COSTS[defect["severity"]]
        return sum(100 / (1 + burdens[name] + burdens[None]) for name in names) / len(names)
    choices: dict[str | None, float] = defaultdict(float)
    calls: dict[tuple[str, str], float] = defaultdict(float)
    for defect in declared:
        tool, cost = defect["tool"], defect.get("cost", {})
        place = re.sub(r"(?<!/properties)/description$", "", defect["pointer"])
        choices[tool] = max(choices[tool], cost.get("choice", 0))
        calls[tool, place] = max(calls[tool, place], cost.get("call", 0))
    for (tool, _), burden in calls.items():
        burdens[tool] += burden
    chosen = sum(1 - max(choices[name], choices[None]) for name in names) / len(names)
    return chosen * sum(100 / (1 + burdens[name]) for name in names) / len(names)


def strata(report: Any) -> dict[str, list[list[str]]]:
    """For each category, the groups of task ids that weigh equally."""
    tasks = defaultdict(list)
    for task in report["suite"]["tasks"]:
        is_chain = task.get("kind") == "find-then-act" and task["expect"].get("steps")
        if not is_chain and task.get("kind") != "theirs":
            tasks[task["expect"]["tool"]].append(task["id"])
    tools = report["surface"]["tools"]
    skills = {tool["name"] for tool in tools if tool.get("x-tooljury", {}).get("kind") == "skill"}
    return {
        "selection": [ids for tool, ids in tasks.items() if tool],
        "arguments": [ids for tool, ids in tasks.items() if tool and tool not in skills],
        "restraint": [ids for tool, ids in tasks.items() if not tool],
    }


def is_generated(task: Any) -> bool:
    # The same as RFC 8785 for the keys and numbers that these reports hold.
    whole = json.loads(
        json.dumps([task["request"], task["expect"]]),
        parse_float=lambda text: int(float(text)) if float(text).is_integer() else float(text),
    )
    text = json.dumps(whole, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return bool(task.get("seal") == hashlib.sha256(text.encode()).hexdigest()[:12])


def left_open(task: Any, opinion: Any) -> str | None:
    expect, guesses = task["expect"], opinion.get("guesses", [])
    accepted = {answer["tool"] for answer in [expect, *expect.get("or", [])]}
    choices = [set(guess["readings"]) for guess in guesses if guess["parameter"] is None]
    if any(tools & accepted and tools - accepted for tools in choices):
        return "tool"
    has_value = any(guess["parameter"] is not None for guess in guesses)
    return "value" if has_value and expect["tool"] and opinion["call"]["tool"] in accepted else None


def voided(report: Any) -> dict[str, list[str]] | None:
    """For each task, the categories in which it earns nothing; None when there is no grade."""
    suite, void = report["suite"], defaultdict(list)
    check = suite.get("check", {})
    opinions = {checked["task"]: checked["opinions"] for checked in check.get("tasks", [])}
    generated = [task for task in suite["tasks"] if is_generated(task)]
    if report["rubric"]["version"] == "1.0" or not generated:
        return void
    for task in generated:
        said = [left_open(task, opinion) for opinion in opinions.get(task["id"], [])]
        if 2 * said.count("tool") > len(said):
            void[task["id"]] = list(WEIGHTS)
        elif 2 * (said.count("tool") + said.count("value")) > len(said):
            void[task["id"]] = ["arguments"]
    unchecked = sum(not opinions.get(task["id"]) for task in generated) / len(generated)
    calls = sum(task["expect"]["tool"] is not None for task in suite["tasks"])
    is_graded = all(judge["fills_arguments"] for judge in report["jury"]["judges"])
    return None if is_graded and (unchecked > 0.1 or check["lost_tasks"] > calls) else void


def recompute(report: Any) -> list[float]:
    """The score and the ends of its interval; nothing when there is no score."""
    jury, groups, fixed = report["jury"], strata(report), declaration(report)
    is_embedded = all(judge["protocol"] == "embedded" for judge in jury["judges"])
    if is_embedded and report["rubric"]["version"] != "1.0":
        return [fixed] * 3
    void, outcomes = voided(report), defaultdict(list)
    if void is None:
        return []
    missing: dict[str, int] = defaultdict(int)
    for ballot in report["ballots"]:
        if ballot["status"] == "missing":
            missing[ballot["judge"]] += 1
        else:
            outcomes[ballot["judge"], ballot["task"]].append(ballot["outcome"])

    def value(judge: str, category: str) -> float | None:
        counts = ["right", "wrong-arguments"] if category == "selection" else ["right"]

        def credit(task: str) -> float | None:
            return mean(it in counts and category not in void[task] for it in outcomes[judge, task])

        return mean(mean(map(credit, tasks)) for tasks in groups[category])

    each = len(report["suite"]["tasks"]) * jury["repeats"]
    present = [judge["id"] for judge in jury["judges"] if missing[judge["id"]] / each <= 0.1]
    if 2 * len(present) <= len(jury["judges"]):
        return []
    fills = all(judge["fills_arguments"] for judge in jury["judges"])
    measured = {
        category: weight
        for category, weight in WEIGHTS.items()
        if (fills or category != "arguments")
        and all(value(judge, category) is not None for judge in present)
    }
    whole = sum(measured.values())

    def judged(judge: str) -> float:
        return sum(weight * (value(judge, name) or 0) for name, weight in measured.items()) / whole

    def points(share: float) -> float:
        return (whole * 100 * share + DECLARATION * fixed) / (whole + DECLARATION)

    trimmed = math.floor(round(jury["trim"] * len(jury["judges"]), 6))
    trimmed = min(trimmed, (len(present) - 1) // 2)
    present.sort(key=lambda judge: (round(points(judged(judge)), 6), judge))
    kept = present[trimmed : len(present) - trimmed]
    share = sum(map(judged, kept)) / len(kept)

    weights: dict[str, float] = defaultdict(float)
    for category, weight in measured.items():
        answered = [
            [task for task in tasks if any(outcomes[judge, task] for judge in kept)]
            for tasks in groups[category]
        ]
        for tasks in answered:
            for task in tasks:
                weights[task] += weight / whole / sum(map(bool, answered)) / len(tasks)
    n = 1 / sum(weight**2 for weight in weights.values())
    reach = Z * math.sqrt(max(share * (1 - share), 0) / n + Z**2 / (4 * n**2))
    ends = [(share + Z**2 / (2 * n) + side) / (1 + Z**2 / n) for side in (-reach, reach)]
    return [points(figure) for figure in [share, *ends]]


def agrees(path: str) -> bool:
    report = json.loads(Path(path).read_text(encoding="utf-8"))
    score, ours = report["score"], recompute(report)
    stated = [] if score["value"] is None else [score["value"], *score["interval"]]
    print(f"{path}: stated {stated}, recomputed {[round(figure, 6) for figure in ours]}")
    return len(stated) == len(ours) and all(abs(a - b) < 2e-6 for a, b in zip(stated, ours))


if __name__ == "__main__":
    results = [agrees(path) for path in sys.argv[1:]]
    sys.exit(0 if results and all(results) else 1)
