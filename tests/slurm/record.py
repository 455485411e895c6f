"""Record in answers.json what Slurm makes of each script in scripts/.

Needs an idle Slurm that runs with the slurm.conf and gres.conf beside this file, and a user with no default
account. The scripts run one at a time, so each finds every node free.
"""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent

# The words given to sbatch before the script.
FLAGS = {
    "flags_over_lines": ["-J", "from-flag", "--nodes=2", "-t", "1:00:00"],
    "refused_memory_flag_over_other_kind": ["--mem-per-cpu=1G"],
}

# Variables that only tell of the machine or the run.
LOCAL = re.compile(r"_(PID|PORTS?|IPADDR|UID|GID|USER|DIR|HOST|CONF|UMASK)$|CLUSTER|TOPOLOGY|PRIO_|RLIMIT|NODE_ALIASES")
MEGABYTES = {"M": 1, "G": 1024, "T": 1024 * 1024}


def output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def variables(text: str, wanted: str) -> dict[str, str]:
    """Pick from the output of `env` the variables whose names match `wanted`."""
    found = re.findall(rf"^({wanted})=(.*)$", text, re.MULTILINE)
    return {name: value for name, value in sorted(found) if not LOCAL.search(name)}


def seconds(limit: str) -> int | None:
    if limit == "UNLIMITED":
        return None
    days, _, clock = limit.rpartition("-")
    hours, minutes, rest = map(int, clock.split(":"))
    return ((int(days or 0) * 24 + hours) * 60 + minutes) * 60 + rest


def request(batch: dict[str, str], script: str, indexes: list[int]) -> dict[str, Any]:
    """What the job was given, by `scontrol show job`; for an array, what its first index was given."""
    shown = output("scontrol", "show", "job", batch["SLURM_JOB_ID"])
    job = dict(re.findall(r"(\S+?)=(\S*)", shown))
    tres = dict(item.split("=") for item in job["TRES"].split(","))
    # A job that names no memory gets its nodes' whole memory, and scontrol shows it as it does --mem=0.
    asks_for_memory = re.search(r"^#SBATCH.*--mem", script, re.MULTILINE)
    return {
        "name": batch["SLURM_JOB_NAME"],
        "partition": job["Partition"],
        "account": None if job["Account"] == "(null)" else job["Account"],
        "nodes": int(job["NumNodes"]),
        "tasks": int(job["NumTasks"]),
        "cpus": int(job["NumCPUs"]),
        "memory_mb": round(float(tres["mem"][:-1]) * MEGABYTES[tres["mem"][-1]]) if asks_for_memory else None,
        "gpus": int(tres.get("gres/gpu", 0)),
        "time_limit_seconds": seconds(job["TimeLimit"]),
        "array": indexes or None,
        "max_running": int(job.get("ArrayTaskThrottle", 0)) or None,
        "requeue": job["Requeue"] == "1",
    }


def wait(job: str) -> None:
    deadline = time.monotonic() + 60
    while output("squeue", "--noheader", "--jobs", job):
        if time.monotonic() > deadline:
            output("scancel", job)
            raise TimeoutError(f"job {job} did not end within a minute")
        time.sleep(0.2)


def record(path: Path, folder: Path) -> dict[str, Any]:
    script = path.read_text()
    shutil.copy(path, folder)
    programs = folder / "bin"
    programs.mkdir()
    (programs / "report").write_text('#!/bin/sh\nenv > "$SLURM_JOB_ID.$SLURM_PROCID.task"\n')
    (programs / "report").chmod(0o755)

    flags = FLAGS.get(path.stem, [])
    step = re.search(r"^srun (.*)report$", script, re.MULTILINE)
    answer: dict[str, Any] = {
        "flags": flags,
        "refused": None,
        "request": None,
        "batch": {},
        "srun": shlex.split(step[1]) if step else None,
        "tasks": [],
    }
    # Nothing of the caller's environment, where SBATCH_* would change the request, goes to sbatch but these two.
    environment = {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}
    if "SLURM_CONF" in os.environ:
        environment["SLURM_CONF"] = os.environ["SLURM_CONF"]
    sent = subprocess.run(["sbatch", *flags, path.name], cwd=folder, env=environment, capture_output=True, text=True)
    if sent.returncode:
        return {**answer, "refused": sent.stderr.strip()}
    wait(sent.stdout.split()[-1])

    logs = [log.read_text() for log in folder.glob("*.out")]
    batches = [variables(log, r"SLURM_\w+|SBATCH_\w+") for log in logs]
    batches.sort(key=lambda batch: int(batch.get("SLURM_ARRAY_TASK_ID", 0)))
    indexes = [int(batch["SLURM_ARRAY_TASK_ID"]) for batch in batches if "SLURM_ARRAY_TASK_ID" in batch]
    reports = folder.glob(f"{batches[0]['SLURM_JOB_ID']}.*.task")
    tasks = [variables(report.read_text(), r"SLURM_\w+|SLURMD_NODENAME|CUDA_VISIBLE_DEVICES") for report in reports]
    answer["request"] = request(batches[0], script, indexes)
    answer["batch"] = batches[0]
    answer["tasks"] = sorted(tasks, key=lambda task: int(task["SLURM_PROCID"]))
    if messages := sent.stderr.splitlines() + re.findall(r"^srun: .*", logs[0], re.MULTILINE):
        answer["messages"] = messages
    return answer


def layout(name: str, answer: dict[str, Any]) -> str:
    """One line for each field, and for each task."""
    fields = []
    for key, value in answer.items():
        text = json.dumps(value)
        if key == "tasks" and value:
            text = "[\n" + ",\n".join(f"      {json.dumps(task)}" for task in value) + "\n    ]"
        fields.append(f'    "{key}": {text}')
    return f'  "{name}": {{\n' + ",\n".join(fields) + "\n  }"


def main() -> None:
    version = output("sbatch", "--version").split()[-1]
    entries = []
    for path in sorted((HERE / "scripts").glob("*.sh")):
        print(path.stem, file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            entries.append(layout(path.stem, record(path, Path(folder))))
    (HERE / "answers.json").write_text(f'{{"slurm": "{version}", "scripts": {{\n' + ",\n".join(entries) + "\n}}\n")


if __name__ == "__main__":
    main()
