"""`sluice policy suggest`. `team.suggest` replays each suggestion."""

import json
from pathlib import Path

import jsonschema
from team import CARRIERS, CUSTOMERS, LANES, SALARIES, policy

SCHEMA = json.loads((Path(__file__).parents[3] / "configs/sluice.schema.json").read_text())
RESTRICTIONS = {
    "columns": {CUSTOMERS: {"ssn": "deny", "name": "concat(left(name, 1), ': #')"}},
    "rows": {CUSTOMERS: "region = :region"},
    "limits": {"rows": 5},
}
SQL_TOOLS = ["cancel_sql", "poll_sql_result", "run_sql"]


def test_each_principal_gets_what_it_used_and_keeps_what_restricted_it(team):
    today = policy(RESTRICTIONS)
    today["principals"]["idle"] = {"roles": "reader"}
    team.play(today, "ann", "SELECT * FROM lanes", f"SELECT * FROM {SALARIES}", ("list_tables", {}))
    team.play(today, "bob", ("sample_rows", {"table": CUSTOMERS}))
    before = team.replies

    tight = team.suggest(today)
    jsonschema.validate(tight, SCHEMA)
    assert tight["roles"] == {
        "reader": {"tables": {"deny": ["samples.hr.*"]}, "tools": [], **RESTRICTIONS},
        "ann-uses": {"tables": {"allow": [LANES]}, "tools": sorted([*SQL_TOOLS, "list_tables"])},
        "bob-uses": {"tables": {"allow": [CUSTOMERS]}, "tools": ["cancel_sql", "poll_sql_result", "sample_rows"]},
    }
    assert tight["principals"]["idle"] == {"roles": ["reader"]}
    assert (tight["warehouse"], tight["state"]) == (today["warehouse"], today["state"])
    assert team.play(tight, "bob", ("sample_rows", {"table": CUSTOMERS})) == [True] and team.replies == before
    assert team.play(tight, "ann", "SELECT * FROM lanes", f"SELECT * FROM {CUSTOMERS}") == [True, False]


def test_it_is_never_wider_than_today(team):
    team.play(policy(), "ann", "SELECT * FROM lanes", "SELECT * FROM carriers")
    today = team.write("today.yaml", policy({"tables": {"allow": [LANES]}}))
    done = team.run("policy", "suggest", "--config", today)
    assert LANES in done.stdout and CARRIERS not in done.stdout
    assert "today's file refuses, grant nothing: 1" in done.stderr and "allowed nothing: bob" in done.stderr


def test_a_listing_keeps_its_schema_in_sight_and_opens_no_table(team):
    team.play(policy(), "ann", "SHOW TABLES IN samples.crm")
    team.play(policy(), "bob", ("describe_uc_catalog", {"catalog_name": "samples"}))
    tight = team.suggest(policy())
    assert tight["roles"]["ann-uses"]["tables"] == {"allow": ["samples.crm.listing_only"]}
    assert tight["roles"]["bob-uses"]["tables"] == {"allow": ["samples.listing_only.listing_only"]}


def table(name, **fact):
    return {"table": name, "kind": "VIEW" if fact else "MANAGED", **fact}


EVERYTHING = {
    "tables": {"allow": ["main.*"], "write": ["main.scratch.*"]},
    "system_tables": ["system.*"],
    "files": ["/Volumes/raw", "/Volumes/unused"],
    "functions": {"allow": ["ai_*", "main.tools.*"], "deny": ["sha1"]},
    "trusted": ["main.reports.*", "main.other.unused"],
    "history": True,
}


def test_every_kind_of_right_is_narrowed(team):
    today = policy(EVERYTHING, principals={"ann": {"roles": ["reader"]}})
    view = [table("main.a.v", reads={"tables": ["main.a.below"]}), table("main.a.below")]
    team.forge(
        [
            {"sql": "SELECT * FROM main.a.v, main.reports.total, system.billing.usage", "facts": view},
            {"sql": "INSERT INTO main.scratch.t SELECT * FROM main.a.t VERSION AS OF 1"},
            {"sql": "SELECT ai_mask('a', 'b'), main.tools.f(1)"},
            {"sql": "SELECT * FROM read_files('/Volumes/raw/in/*.csv'), csv.`/Volumes/raw/One.csv`"},
        ]
    )
    assert team.suggest(today)["roles"] == {
        "reader": {
            "tables": {
                "allow": ["main.a.below", "main.a.t", "main.a.v", "main.reports.total"],
                "write": ["main.scratch.t"],
            },
            "system_tables": ["system.billing.usage"],
            "files": ["/Volumes/raw/One.csv", "/Volumes/raw/in/"],
            "functions": {"allow": ["ai_mask", "main.tools.f"], "deny": ["sha1"]},
            "trusted": ["main.reports.*"],
            "history": True,
            "tools": SQL_TOOLS,
        }
    }


def test_a_star_in_a_name_does_not_become_a_pattern_wider_than_today(team):
    team.forge([{"sql": "SELECT * FROM main.a.`t*`"}, {"sql": "SELECT * FROM main.a.`x: [y], #z`"}])
    today = policy({"tables": {"allow": ["main.a.t*", "main.a.x*"]}})
    assert team.suggest(today)["roles"]["ann-uses"]["tables"]["allow"] == ["main.a.`x: [y], #z`", "main.a.t*"]


def test_paths_that_the_log_does_not_keep_stay_as_they_are(team):
    team.forge([{"sql": "select * from read_files (?)", "literals": False, "functions": ["read_files"]}])
    assert team.suggest(policy(EVERYTHING))["roles"]["ann-uses"]["files"] == EVERYTHING["files"]


def test_no_token_can_claim_a_new_role(team):
    carol = {"principal": "oidc:carol", "identified_by": "jwt", "roles": ["reader"], "groups": ["reader"]}
    team.forge([{"sql": "SELECT * FROM lanes"}, {"sql": "SELECT * FROM carriers", **carol}])
    oidc = {"issuer": "https://id.test", "audience": "sluice", "claims": {"roles": "groups"}}
    tight = team.suggest(policy(RESTRICTIONS, oidc=oidc))
    assert tight["oidc"]["role_map"] == {"reader": ["reader"]}
    assert tight["roles"]["reader"]["tables"]["allow"] == [CARRIERS]
    assert tight["principals"]["ann"]["roles"] == ["reader-restrictions", "ann-uses"]
    assert tight["roles"]["reader-restrictions"] == {"tables": {"deny": ["samples.hr.*"]}, "tools": [], **RESTRICTIONS}


def test_other_sections_are_copied_whole(team):
    texts = ["SELECT 1\n  + 2 -- é\n", " SELECT 1\n", "SELECT '\t'\n\n", "SELECT\n1"]
    words = ["null", "*", "a: b # c", "~\n"]
    tools = {f"t{n}": {"sql": sql, "description": word} for n, (sql, word) in enumerate(zip(texts, words, strict=True))}
    team.forge([{"sql": "SELECT 1"}])
    tight = team.suggest(policy(tools=tools, shadow="gone.yaml"))
    assert tight["tools"] == tools and "shadow" not in tight
