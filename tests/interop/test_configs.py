"""The example files load and fit the JSON Schema, and the schema has exactly the keys that Sluice reads."""

import copy
import json
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml
from certificates import Authority
from mcp_clients import sql_call
from serving import Server, demo_config, digest

CONFIGS = Path(__file__).parents[2] / "configs"
SCHEMA = json.loads((CONFIGS / "sluice.schema.json").read_text())


def check(sluice, file, *arguments):
    return subprocess.run([sluice, "check", "--offline", "--config", file, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize("file", sorted(CONFIGS.glob("*.yaml")), ids=lambda file: file.name)
def test_an_example_fits_the_schema(file):
    jsonschema.validate(yaml.safe_load(file.read_text()), SCHEMA)


@pytest.mark.parametrize("name", ["minimal", "team", "locked-down"])
def test_an_example_allows_and_refuses(sluice, name):
    assert check(sluice, CONFIGS / f"{name}.yaml", "SELECT count(*) FROM orders").returncode == 0
    assert check(sluice, CONFIGS / f"{name}.yaml", "SELECT * FROM main.hr.salaries").returncode == 1


def test_the_locked_down_example_serves_its_agent(sluice, tmp_path):
    config = yaml.safe_load((CONFIGS / "locked-down.yaml").read_text())
    authority = Authority(tmp_path, "ours")
    config["server"]["tls"] = authority.for_server() | {"client_ca": str(authority.file)}
    config |= {"warehouse": demo_config()["warehouse"], "state": {"dir": "state"}, "audit": {}}
    certificate = authority.issue("agent", "URI:spiffe://example.com/order-agent")
    with Server(sluice, tmp_path, config, authority.file) as server:
        connection = server.connect(server.tls(certificate))
        assert server.post(sql_call("SELECT 1"), token=None, connection=connection).status == 200


def test_a_file_as_people_save_it_gives_the_same_verdict(sluice, tmp_path):
    text = (CONFIGS / "team.yaml").read_text()
    saved = text.replace("main.sales", "Main.SALES").replace("5MB", "5 mb").replace("5m}", "300s}")
    (tmp_path / "saved.yaml").write_text(saved, encoding="utf-8-sig", newline="\r\n")
    clean, other = (
        check(sluice, file, "SELECT * FROM orders") for file in (CONFIGS / "team.yaml", tmp_path / "saved.yaml")
    )
    verdicts = [re.sub("policy: .*", "", done.stdout) for done in (clean, other)]  # Those lines quote the file.
    assert (other.returncode, verdicts[1]) == (0, verdicts[0])

    starred = text.replace("deny: [main.sales.secrets]", "deny: [*.sales.secrets]")
    (tmp_path / "starred.yaml").write_text(starred)
    line = starred[: starred.index("[*.")].count("\n") + 1
    assert re.search(f"starred.yaml:{line}: .*in quotes", check(sluice, tmp_path / "starred.yaml", "SELECT 1").stderr)


TOOLS = {
    "databricks": {"search_index": "a.b.c", "columns": ["d"]},
    "duckdb": {"sql": "SELECT :p", "parameters": {"p": {"type": "INT"}}},
}


def with_every_section(warehouse):
    config = demo_config(
        warehouse=warehouse,
        server={"tls": {"certificate": "c", "key": "k"}, "limits": {}},
        oidc={"issuer": "https://id.test", "audience": "a", "claims": {}},
        audit={},
        keys={},
        genie={},
        tools={"t": {"description": "d", **TOOLS[warehouse["type"]]}},
    )
    config["roles"]["reader"]["functions"] = {}
    config["principals"] = {"ann": {"roles": ["reader"], "token_sha256": {"digest": digest("x")}}}
    return config


def sections(value, schema, path=()):
    """Each mapping in the value whose keys are fixed, with the keys that the schema allows in it."""
    if "$ref" in schema:
        yield from sections(value, SCHEMA["$defs"][schema["$ref"].split("/")[-1]], path)
    for choice in schema.get("anyOf", []):
        yield from sections(value, choice, path)
    if isinstance(value, dict):
        if "properties" in schema:
            yield path, schema["properties"]
        for key, child in value.items():
            inner = schema.get("properties", {}).get(key) or schema.get("additionalProperties") or {}
            yield from sections(child, inner, (*path, key))


WAREHOUSES = [
    {"type": "databricks", "credential": {"profile": "p"}},
    {"type": "duckdb", "tables": {"a.b.c": {"path": "p", "csv": {}, "columns": {"d": {}}}}},
]


def test_the_schema_has_the_keys_that_sluice_reads(sluice, tmp_path):
    """Sluice answers a key that is like no other with the list of those that it knows."""
    read, described = {}, {}
    for config in map(with_every_section, WAREHOUSES):
        jsonschema.validate(config, SCHEMA)
        for path, keys in sections(config, SCHEMA):
            section = changed = copy.deepcopy(config)
            for key in path:
                section = section[key]
            section["zzzzzzzzzzzz"] = 1
            (tmp_path / "sluice.yaml").write_text(yaml.safe_dump(changed))
            message = check(sluice, tmp_path / "sluice.yaml", "SELECT 1").stderr
            assert "expected one of: " in message, path
            read.setdefault(path, set()).update(message.split("expected one of: ")[1].strip().split(", "))
            described[path] = set(keys)
    assert read == described
