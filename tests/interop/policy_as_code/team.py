"""A folder with policy files and their audit log, and the commands that a team runs in it."""

import copy
import json
import subprocess

import yaml

CUSTOMERS = "samples.crm.customers"
SALARIES = "samples.hr.salaries"
LANES, CARRIERS, SHIPMENTS = (f"samples.logistics.{name}" for name in ("lanes", "carriers", "shipments"))


def policy(role=None, **sections):
    """`ann` and `bob` share one role on the demo data."""
    return {
        "version": 1,
        "warehouse": {"type": "demo", "catalog": "samples", "schema": "logistics"},
        "state": {"dir": "state"},
        "roles": {"reader": {"tables": {"allow": ["samples.*"], "deny": ["samples.hr.*"]}, **(role or {})}},
        "principals": {name: {"roles": ["reader"], "attributes": {"region": "EU"}} for name in ("ann", "bob")},
        **copy.deepcopy(sections),
    }


def groups(report, change):
    return {(one["principal"], one["rule"], one["table"]): one["count"] for one in report[change]["groups"]}


def changes(report):
    return {change: found for change in ("refused", "allowed", "undetermined") if (found := groups(report, change))}


class Team:
    def __init__(self, binary, folder):
        self.binary, self.folder = binary, folder

    def write(self, name, content):
        text = content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False)
        (self.folder / name).write_text(text)
        return name

    def run(self, *arguments, status=0, text=None):
        line = [self.binary, *map(str, arguments)]
        done = subprocess.run(line, cwd=self.folder, input=text, capture_output=True, text=True, timeout=900)
        assert status is None or done.returncode == status, done.stdout + done.stderr
        return done

    def play(self, config, principal, *calls):
        """Makes calls over MCP, one after another. A text is SQL. Returns whether each was answered."""
        line = [self.binary, "mcp", "--config", self.write("live.yaml", config), "--principal", principal]
        with subprocess.Popen(line, cwd=self.folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as mcp:

            def ask(method, params):
                print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=mcp.stdin)
                mcp.stdin.flush()
                return json.loads(mcp.stdout.readline())

            client = {"name": "test", "version": "1"}
            ask("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client})
            calls = [("run_sql", {"query": call}) if isinstance(call, str) else call for call in calls]
            self.replies = [ask("tools/call", {"name": name, "arguments": arguments}) for name, arguments in calls]
        return ["result" in reply and not reply["result"]["isError"] for reply in self.replies]

    def records(self, event):
        lines = self.run("audit", "search", "--dir", "state/audit", "--event", event).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def forge(self, records):
        """Writes a log for traffic that the demo cannot have. Only `audit verify` would mind its signatures."""
        (self.folder / "state/audit").mkdir(parents=True, exist_ok=True)
        usual = {"event": "decision", "id": "0" * 32, "principal": "ann", "tool": "run_sql", "verdict": "allow"}
        usual |= {"author": "caller", "catalog": "samples", "schema": "logistics"}
        ending = {"key": "0" * 8, "prev": "0" * 64, "mac": "0" * 64}
        with (self.folder / "state/audit/audit-000001.jsonl").open("w") as log:
            for number, record in enumerate(records, 1):
                whole = {"v": 1, "seq": number, "time": "2026-01-31T09:30:00.000000Z", **usual, **record, **ending}
                print(json.dumps(whole, separators=(",", ":")), file=log)

    def replay(self, config, *options):
        done = self.run(
            "policy", "replay", "--config", self.write("new.yaml", config), "--format", "json", *options, status=None
        )
        assert done.stdout, done.stderr
        report = json.loads(done.stdout)
        assert done.returncode == (1 if changes(report) else 0)
        return report

    def suggest(self, config, *options):
        """The suggested file, once it is seen to refuse nothing that was allowed and to allow nothing more."""
        text = self.run("policy", "suggest", "--config", self.write("today.yaml", config), *options).stdout
        report = self.replay(text, *options)
        assert not groups(report, "refused") and not groups(report, "allowed"), text
        return yaml.safe_load(text)

    def show(self, config, *options):
        done = self.run("policy", "show", "--config", self.write("shown.yaml", config), "--format", "json", *options)
        return json.loads(done.stdout)["rights"]
