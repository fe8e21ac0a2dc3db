"""The shadow policy, and callers from an identity provider, on a running server."""

import json
import re

from mcp_clients import rule_of
from serving import Server, digest, token_of
from team import CARRIERS, CUSTOMERS, LANES, SALARIES, changes, policy
from test_serve_identity import Provider

CALLS = [
    "SELECT count(*) FROM lanes",
    "SELECT count(*) FROM IDENTIFIER('carriers')",
    f"SELECT count(*) FROM {SALARIES}",
    f"SELECT email FROM {CUSTOMERS} ORDER BY 1 LIMIT 1",
    ("sample_rows", {"table": "carriers", "n": 1}),
    ("describe_uc_table", {"full_table_name": LANES}),
    "DROP TABLE lanes",
]
SHADOW = policy(
    {
        "tables": {"allow": [LANES, CUSTOMERS, SALARIES]},
        "columns": {CUSTOMERS: {"email": "hash"}},
        "tools": ["sql"],
    }
)


def test_differences_are_recorded_and_never_enforced(team):
    team.play(policy(), "ann", *CALLS)
    without = team.replies
    team.write("shadow.yaml", SHADOW)
    team.play(policy(shadow="shadow.yaml", audit={"literals": False}), "ann", *CALLS)
    assert team.replies == without

    found = team.records("shadow")
    assert [(one["change"], one.get("shadow_rule") or one.get("live_rule"), one["tables"]) for one in found] == [
        ("refused", "table", [CARRIERS]),
        ("allowed", "table", [SALARIES]),
        ("protection", None, [CUSTOMERS]),
        ("refused", "table", [CARRIERS]),
        ("refused", "tool", [LANES]),
    ]
    assert found[0]["id"] == team.records("decision")[-5]["id"]
    assert found[0]["shadow_policy"] == team.records("start")[-1]["shadow_policy"] != found[0]["policy"]
    assert not any("message" in one or "verdict" in one for one in found)
    team.run("audit", "verify", "--config", "live.yaml")


def served(**sections):
    config = policy(**sections)
    config["principals"]["ann"]["token_sha256"] = [digest(token_of("ann"))]
    return config


def samples(server, metric):
    return re.findall(rf"^{metric}\{{(.*)\}} ([1-9]\d*)$", server.probe("/metrics").text, re.MULTILINE)


def test_it_is_counted_and_reloaded_and_cannot_stop_the_server(team):
    team.write("shadow.yaml", "version: [")
    with Server(team.binary, team.folder, served(shadow="shadow.yaml")) as server:
        assert "The shadow policy is left out" in server.log() and not server.sql(CALLS[1])["isError"]
        assert samples(server, "sluice_shadow_policy") == [('state="rejected"', "1")]
        assert "FAIL  shadow policy" in team.run("doctor", "--config", server.file, status=1).stdout

        server.reload(lambda: team.write("shadow.yaml", SHADOW))
        assert not server.sql(CALLS[1])["isError"] and rule_of(server.sql(CALLS[2])) == "table"
        assert samples(server, "sluice_shadow_policy") == [('state="loaded"', "1")]
        assert sorted(samples(server, "sluice_shadow_differences_total")) == [
            (f'change="{change}",principal="ann",rule="table"', "1") for change in ("allowed", "refused")
        ]


def test_callers_from_an_identity_provider(team):
    with Provider() as provider:

        def config(role_map, **role):
            whole = served(oidc=provider.section() | {"role_map": role_map})
            whole["roles"]["small"] = {"tables": {"allow": [LANES]}, **role}
            return whole

        team.write("shadow.yaml", config({"Staff": ["small"]}))
        with Server(team.binary, team.folder, config({"Staff": ["reader"]}) | {"shadow": "shadow.yaml"}) as server:
            for token in (provider.token(office="Lisbon"), provider.token(sub="dan")):
                for sql in CALLS[:2]:
                    assert not server.sql(sql, token=token)["isError"]

        assert "Lisbon" not in json.dumps(server.records())
        assert [(one["principal"], one["change"]) for one in team.records("shadow")] == [
            ("oidc:carol", "refused"),
            ("oidc:dan", "refused"),
        ]
        refused = {(name, "table", CARRIERS): 1 for name in ("oidc:carol", "oidc:dan")}
        assert changes(team.replay(config({"Staff": ["small"]}))) == {"refused": refused}
        filtered = config({"Staff": ["small", "reader"]}, rows={LANES: "origin = :region"})
        assert changes(team.replay(filtered)) == {"refused": {("oidc:dan", "table", LANES): 1}}

        listed = config({})
        listed["principals"]["bob"]["oidc_subjects"] = ["carol", "dan"]
        assert changes(team.replay(listed)) == {}
        assert team.suggest(config({"Staff": ["reader"]}))["roles"]["reader"]["tables"]["allow"] == [CARRIERS, LANES]
