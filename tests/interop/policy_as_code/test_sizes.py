"""Large files and logs give whole answers. Work that grew with the square of these sizes would not end in time."""

import json

import pytest
from team import changes, policy


def json_policy(**sections):
    """JSON is YAML too, and Python writes it much faster."""
    return json.dumps(policy(**sections), indent=1)


def read_of(name, **more):
    return {"sql": f"TABLE {name}", "tables": [name], "facts": [{"table": name, "kind": "MANAGED"}], **more}


def assert_suggestion_passes(team, config, records):
    tight = team.run("policy", "suggest", "--config", team.write("today.yaml", config)).stdout
    report = team.replay(tight)
    assert (changes(report), report["unchanged"]) == ({}, records)


@pytest.mark.parametrize("size", [200, pytest.param(10_000, marks=pytest.mark.long)])
def test_many_principals(team, size):
    masks = {f"main.m.t{n}": {"a": "hash"} for n in range(size)}
    config = json_policy(
        roles={"reader": {"tables": {"allow": ["main.*"]}, "columns": masks}},
        principals={f"p{n}": {"roles": ["reader"]} for n in range(size)},
    )
    team.forge(read_of(f"main.a.t{n}", principal=f"p{n}") for n in range(size))
    assert len(team.show(config, "--table", "main.m.t7")) == 2 * size
    assert_suggestion_passes(team, config, size)


@pytest.mark.parametrize("size", [600, pytest.param(100_002, marks=pytest.mark.long)])
def test_many_table_rules(team, size):
    def patterns(word):
        return [form.format(word, n) for n in range(size // 6) for form in ("a.b.{}{}", "a.b.{}{}_*", "*.{}{}.*")]

    tables = {"allow": patterns("open"), "deny": patterns("shut")}
    config = json_policy(roles={"reader": {"tables": tables}})
    team.forge(read_of(f"a.b.open{n}_x") for n in range(size // 6))
    assert sum(one["right"].startswith("tables.") for one in team.show(config, "--principal", "ann")) == size
    assert_suggestion_passes(team, config, size // 6)


@pytest.mark.long
def test_a_million_records(team):
    team.forge(read_of(f"samples.s{n % 2}.t{n % 100_000}") for n in range(1_000_000))
    report = team.replay(policy({"tables": {"allow": ["samples.s0.*"]}}))
    assert (report["records"], report["refused"]["records"]) == (1_000_000, 500_000)
