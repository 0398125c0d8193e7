"""Jobs on real TaskVine workers, which reach the manager over loopback."""

import json
import os
import signal
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import pytest

from harness import BUILD, Project, environment

TOOLS = {"PATH": f"{environment()['PATH']}:{BUILD / 'cctools' / 'bin'}"}

pytestmark = pytest.mark.skipif(not (BUILD / "cctools").exists(), reason="needs micromamba")


class Cluster:
    def __init__(self, folder):
        self.folder, self.workers = folder, []
        self.password = folder / "password"
        self.password.write_text("correct horse battery staple\n")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.options = [f"--cluster={self.port}", "--workers=2", f"--password={self.password}"]

    def hire(self, password=None):
        space = self.folder / f"worker{len(self.workers)}"
        self.workers.append(subprocess.Popen(
            ["vine_worker", "--cores=1", f"--password={password or self.password}",
             "--max-backoff=1", f"--workspace={space}", "127.0.0.1", str(self.port)],
            env={**os.environ, "PATH": f"{os.environ['PATH']}:{BUILD / 'cctools' / 'bin'}"},
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True))
        return space

    def dismiss(self, worker):
        """Its jobs are in groups of their own."""
        doomed = [worker.pid]
        for process in doomed:
            with suppress(FileNotFoundError, ProcessLookupError):
                for listing in Path(f"/proc/{process}/task").glob("*/children"):
                    doomed += map(int, listing.read_text().split())
        for process in doomed:
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        worker.wait()


@pytest.fixture
def cluster(tmp_path):
    cluster = Cluster(tmp_path)
    yield cluster
    for worker in cluster.workers:
        if worker.returncode is None:
            cluster.dismiss(worker)


def test_the_lock_is_one_machines_although_a_worker_dies(cluster, project, tuned_once):
    (cluster.folder / "wrong").write_text("not the password at all\n")
    stranger, first = cluster.hire(cluster.folder / "wrong"), cluster.hire()
    tuning = subprocess.Popen(["hone", "tune", "--for=size", "--probes=200", "--check=make test",
                               *cluster.options, "--", "make"], cwd=project.root,
                              env=environment(**TOOLS), stdout=subprocess.DEVNULL)
    while not list(first.glob("*/work")):
        assert tuning.poll() is None
        time.sleep(0.02)
    cluster.dismiss(cluster.workers[1])
    cluster.hire()
    assert tuning.wait() == 0
    assert project.read("hone.lock") == tuned_once.read("hone.lock")
    assert not [path for path in stranger.rglob("*") if path.is_file() and "cache" in path.parts]
    project.run("make clean")
    assert project.tune("--probes=200")["scores_reused"] > 0


@pytest.mark.parametrize("study, field", [
    (["enumerate", "--pool=classic:pos", "--length=3"], "best"),
    (["compare", "--search=random,hc-10", "--seeds=2", "--probes=20"], "searches")])
def test_studies_split_into_jobs(cluster, project, tmp_path, study, field):
    def timeless(value):
        if isinstance(value, dict):
            return {key: timeless(each) for key, each in value.items() if "seconds" not in key}
        return list(map(timeless, value)) if isinstance(value, list) else value

    cluster.hire()
    alone = Project.create(tmp_path / "alone").study(*study)
    assert timeless(project.study(*study, *cluster.options, env=TOOLS)[field]) == \
        timeless(alone[field])


def test_a_job_needs_no_folder_for_the_table(project):
    version = project.run("llvm-config --version").stdout.strip()
    project.write("errand", json.dumps({"llvm": version, "errand": {"depth": 0, "codes": []}}))
    project.try_study("enumerate", "--csv=elsewhere/all.csv", "--errand=errand", objective="size")


def test_training_splits_into_jobs(cluster, tuned):
    cluster.hire()
    learn = ["hone", "learn", "--json", "--candidates=4", "--best=2"]
    remote = json.loads(tuned.run([*learn, "-o", "far", *cluster.options], env=TOOLS).stdout)
    near = json.loads(tuned.run([*learn, "-o", "near"]).stdout)
    assert remote["experts"] == near["experts"]
    assert tuned.read("far") == tuned.read("near")


def test_it_says_what_a_cluster_needs(cluster, project):
    assert "go together" in project.try_tune("--cluster=9123", status=2).stderr
    assert "ndcctools" in project.try_tune(*cluster.options, status=1).stderr
    cluster.password.write_text("\ufeff123456789012345\r\n")
    assert "fewer than 16" in project.try_tune(*cluster.options, status=2).stderr


def test_a_job_that_fails_says_why(cluster, project, tmp_path):
    """Jobs get a copy of the project's folder alone."""
    cluster.hire()
    (tmp_path / "outside.h").write_text("")
    project.edit("extra.c", "typedef", '#include "../outside.h"\ntypedef')
    complaint = project.try_study("compare", "--search=random", "--seeds=1", "--probes=5",
                                  *cluster.options, env=TOOLS, status=1).stderr
    assert "a job of the cluster failed" in complaint and "outside.h" in complaint
