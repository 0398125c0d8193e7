"""Fixtures: a small project to tune, and the same project already tuned."""

import shutil

import pytest

from harness import Project


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "project")


@pytest.fixture(scope="session")
def tuned_once(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("tuned") / "project")
    project.summary = project.tune("--probes", "200", "--check", "make test")
    return project


@pytest.fixture
def tuned(tuned_once, tmp_path):
    """A copy in another place, so every test of it also tests a moved checkout."""
    copy = Project(shutil.copytree(tuned_once.root, tmp_path / "moved à côté", symlinks=True))
    copy.summary = tuned_once.summary
    return copy
