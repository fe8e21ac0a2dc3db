"""The archive works wherever it is unpacked, with nothing of the checkout or the build environment."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from mcp_clients import python_client
from serving import Server, demo_config

ROOT = Path(__file__).parents[2]
ENVIRONMENTS = Path(shutil.which("python")).parents[2]
QUERY = "SELECT count(*) AS n FROM shipments"


def run(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=3600, **options).stdout


def unpack(checkout, folder):
    archive = run(checkout / "scripts/package", folder).strip()
    top = folder / "a new place"
    top.mkdir()
    run("tar", "-C", top, "-xzf", archive)
    return top / "sluice"


@pytest.fixture(scope="module")
def top(tmp_path_factory):
    return unpack(ROOT, tmp_path_factory.mktemp("archive"))


def does_the_main_job(command, folder):
    calls = [("run_sql", {"query": QUERY}), ("run_sql", {"query": "SELECT * FROM samples.hr.salaries"})]
    bare = ["env", "-i", f"HOME={folder}", *map(str, command)]
    allowed, refused = python_client({"command": [*bare, "mcp", "--demo"]}, calls)["results"]
    assert allowed["structuredContent"]["rows"] == [[5000]]
    assert refused["isError"]
    run(*bare, "audit", "verify", "--demo")
    assert "samples.hr.salaries" in run(*bare, "audit", "search", "--demo", "--rule", "table")


def test_the_main_job(top, tmp_path):
    does_the_main_job([top / "bin/sluice"], tmp_path)


def test_it_loads_only_its_own_libraries_and_the_systems(top, tmp_path):
    with Server(top / "bin/sluice", tmp_path, demo_config()) as server:
        assert server.sql(QUERY)["structuredContent"]["rows"] == [[5000]]
        mapped = set(re.findall(r" (/.*)", Path(f"/proc/{server.process.pid}/maps").read_text()))
    system = {Path(file).name.split(".")[0] for file in mapped if not file.startswith(str(top)) and ".so" in file}
    assert system <= {"ld-linux-x86-64", "libc", "libdl", "libm", "libpthread", "libresolv", "librt", "libutil"}


def test_no_file_names_the_machine_that_built_it(top):
    for file in (file for file in top.rglob("*") if file.is_file() and not file.is_symlink()):
        content = file.read_bytes()
        assert bytes(ENVIRONMENTS) not in content and bytes(ROOT) + b"/" not in content, file


def test_it_trusts_the_systems_authorities(top):
    assert b"/etc/ssl/certs/ca-certificates.crt\0" in (top / "lib/sluice/libcurl.so.4").read_bytes()


def test_it_holds_examples_dashboards_and_licences(top):
    shared = top / "share/sluice"
    run(top / "bin/sluice", "check", "--offline", "--config", shared / "configs/minimal.yaml", "SELECT 1")
    assert (shared / "dashboards/grafana/security.json").is_file()
    assert next((shared / "licenses").glob("libduckdb-*/SPDX")).read_text() == "MIT\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("sluice au", ["audit"]),
        ("sluice audit ve", ["verify"]),
        ("sluice query --demo --f", ["--format"]),
        ("sluice query --format ", ["table", "json", "csv"]),
        ("sluice query --config ", []),
        ("sluice check --principal query --off", ["--offline"]),
    ],
)
def test_completion_in_bash(top, line, expected):
    script = """
        source "$1"; shift
        COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
        _sluice "$1" "${!#}"
        echo "${COMPREPLY[@]}"
    """
    file = top / "share/bash-completion/completions/sluice"
    environment = {"PATH": f"{top}/bin:{os.defpath}"}
    assert run("bash", "-c", script, "bash", file, *line.split(" "), env=environment).split() == expected


@pytest.mark.long
def test_a_build_from_a_git_url_with_its_environment_hidden(tmp_path):
    clone = tmp_path / "clone"
    run("git", "clone", "--quiet", ROOT.as_uri(), clone)
    assert "5000" in run(clone / "scripts/run", "query", "--demo", QUERY)
    top = unpack(clone, tmp_path)
    shutil.rmtree(clone)
    hide = f'/usr/bin/mount -t tmpfs none {ENVIRONMENTS} && exec "$@"'
    does_the_main_job(
        ["/usr/bin/unshare", "--map-root-user", "--mount", "/bin/sh", "-c", hide, "sh", top / "bin/sluice"], tmp_path
    )
