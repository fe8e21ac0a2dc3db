"""Credentials, TLS, proxies, the no-file mode, and the commands that help to set them up."""

import contextlib
import math
import select
import socket
import socketserver
import ssl
import subprocess
import threading
import time
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from certificates import Authority
from driver import POST
from stand_in import CLIENT_ID, CLIENT_SECRET, TOKEN, WAREHOUSE_ID, Workspace, faults
from stand_in.genie import Query

OAUTH = "/oidc/v1/token"


def test_with_no_file_it_reads_all_that_the_credential_can(driver, workspace):
    driver.login = {}
    lines = [
        "\ufeff# Copied from Connection details",
        f'export DATABRICKS_SERVER_HOSTNAME="{workspace.url}/"',
        f"DATABRICKS_HTTP_PATH = /sql/1.0/warehouses/{WAREHOUSE_ID}?o=1  # serverless",
        f"DATABRICKS_TOKEN='{TOKEN}'",
        "MAX_ROWS=7",
    ]
    driver.options = ["--env-file", driver.write(".env", "\r\n".join(lines))]
    result = driver.query("SELECT * FROM sales.orders")
    assert (result["row_count"], result["truncated"]) == (7, True)
    assert driver.query("SELECT * FROM sales.opaque")["rows"] == [[1]]
    assert "(read_only)" in driver.failure("DELETE FROM sales.orders", 1)
    assert "(system_table)" in driver.failure("SELECT * FROM system.access.table_lineage", 1)
    with driver.client() as client:
        assert {"run_sql", "execute_sql_query", "describe_uc_table"} <= set(client.tools())


def test_the_environment_never_stands_in_for_a_file(driver, workspace):
    assert driver.run("serve", "--listen", "127.0.0.1:0").returncode == 2
    assert "absent.yaml" in driver.failure("SELECT 1", 2, "--config", "absent.yaml")
    driver.login["DB_BACKEND"] = "duckdb"
    assert driver.query("SELECT count(*) FROM shipments")["rows"] == [[5000]]
    assert not workspace.requests


def test_a_token_of_the_process_does_not_go_to_the_host_of_an_env_file(driver, workspace):
    driver.options = ["--env-file", driver.write(".env", f"DATABRICKS_HOST={workspace.url}")]
    assert "No Databricks credential" in driver.failure("SELECT 1", 2)
    assert not workspace.requests


def use_oauth(driver):
    del driver.login["DATABRICKS_TOKEN"]
    driver.login |= {"DATABRICKS_CLIENT_ID": CLIENT_ID, "DATABRICKS_CLIENT_SECRET": CLIENT_SECRET}


def test_an_oauth_token_is_kept_and_renewed_before_it_expires(driver, workspace):
    use_oauth(driver)
    workspace.token_lifetime = 2
    with driver.client() as client:
        client.call("run_sql", query="SELECT 1")
        first = workspace.seen(POST)[-1].token
        workspace.tokens[first] = math.inf  # So only Sluice's own clock can prompt the renewal.
        workspace.token_lifetime = 3600
        time.sleep(1.1)
        client.call("run_sql", query="SELECT 1")
        issued = len(workspace.seen(OAUTH))
        client.call("run_sql", query="SELECT 1")
    assert workspace.seen(POST)[-1].token != first and len(workspace.seen(OAUTH)) == issued


def test_a_revoked_oauth_token_is_replaced(driver, workspace):
    secret = driver.write("secret", CLIENT_SECRET + "\n")
    scopes = ["sql:read:restricted-query", "unity-catalog:read"]
    driver.configure({"credential": {"client_id": CLIENT_ID, "client_secret_file": secret, "scopes": scopes}})
    with driver.client() as client:
        client.call("run_sql", query="SELECT 1")
        workspace.tokens.clear()
        assert client.call("run_sql", query="SELECT 1")["rows"] == [[1]]
    assert len(workspace.statements.all) == 2
    assert [parse_qs(request.body.decode())["scope"] for request in workspace.seen(OAUTH)] == [[" ".join(scopes)]] * 2


def test_an_expired_token_is_a_clear_error_until_its_file_is_rotated(driver, workspace):
    driver.configure({"credential": {"token_file": driver.write("token", "dapi-expired")}})
    with driver.client() as client:
        message = client.call("run_sql", True, query="SELECT 1")
        assert "rejected Sluice's credential" in message and len(workspace.requests) == 1
        driver.write("token", TOKEN)
        assert client.call("run_sql", query="SELECT 1")["rows"] == [[1]]
    assert "dapi-" not in message + driver.audit_text()


def test_a_profile_made_by_the_databricks_cli(driver, workspace):
    profile = f"[my dev]\nhost = {workspace.url}\nauth_type = databricks-cli\nwarehouse_id = {WAREHOUSE_ID}\n"
    driver.write(".databrickscfg", f"; Made by the CLI\n[DEFAULT]\n\n{profile}")
    driver.login = {"DATABRICKS_CONFIG_PROFILE": "my dev", "PATH": str(driver.home)}
    assert "needs the Databricks CLI" in driver.failure("SELECT 1", 3)

    Path(driver.write("databricks", "#!/bin/sh\nexit 1")).chmod(0o700)
    assert "databricks auth login --profile my dev" in driver.failure("SELECT 1", 3)

    asked_well = '[ "$1 $2 $3" = "auth token --profile" ] && [ "$4" = "my dev" ]'
    driver.write("databricks", f"""#!/bin/sh\n{asked_well} && echo '{{"access_token": "{TOKEN}"}}'""")
    assert driver.query("SELECT 1")["rows"] == [[1]]


def test_a_principal_with_its_own_credential_has_its_own_grants(driver, workspace):
    workspace.tokens["dapi-narrow"] = math.inf
    workspace.hidden_from["dapi-narrow"] = {"main.sales.orders"}
    driver.login["NARROW_TOKEN"] = "dapi-narrow"
    driver.configure(principals={"wide": {}, "narrow": {"credential": {"token_env": "NARROW_TOKEN"}}})
    assert driver.query("SELECT count(*) FROM orders", "--principal", "wide")["rows"] == [[2500]]
    assert "denies" in driver.failure("SELECT count(*) FROM orders", 3, "--principal", "narrow")
    driver.query("SELECT 1", "--principal", "narrow")
    assert [request.token for request in workspace.seen(POST)] == [TOKEN, "dapi-narrow"]


@pytest.fixture
def secure(metastore, driver):
    """A stand-in behind TLS, whose authority is ca.pem."""
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(Authority(driver.home, "ca").for_server()["certificate"])
    with contextlib.closing(Workspace(metastore, tls)) as workspace:
        driver.login = workspace.environment
        yield workspace


def test_tls_is_verified(driver, secure):
    assert "certificate" in driver.failure("SELECT 1", 3)
    assert "ca_file" in driver.run("doctor").stdout
    driver.configure({"ca_file": "ca.pem"})
    driver.login["DATABRICKS_HOST"] = secure.url.replace("127.0.0.1", "localhost")
    assert "certificate" in driver.failure("SELECT 1", 3)
    assert not secure.requests
    driver.login = secure.environment
    assert driver.query("SELECT 1")["rows"] == [[1]]


def test_https_proxy_is_honoured_and_plain_http_never_uses_one(driver, secure, workspace):
    tunnels = []

    class Tunnel(socketserver.BaseRequestHandler):
        def handle(self):
            tunnels.append(self.request.recv(4096).split()[:2])
            with socket.create_connection(secure.server_address) as upstream, contextlib.suppress(ConnectionError):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {self.request: upstream, upstream: self.request}
                while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Tunnel) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_address[1]}"
        through = {"HTTPS_PROXY": address, "http_proxy": address, "SSL_CERT_FILE": "ca.pem"}
        for target in (secure, workspace):
            driver.login = target.environment | through
            assert driver.query("SELECT 1")["rows"] == [[1]]
        proxy.shutdown()
    assert tunnels == [[b"CONNECT", secure.url.removeprefix("https://").encode()]]


def test_init_writes_a_file_that_doctor_accepts_and_overwrites_nothing(driver, workspace):
    assert driver.run("init").returncode == 0
    done = driver.run("doctor", "--config", "sluice.yaml")
    assert done.returncode == 0 and "sluice@example.com" in done.stdout and "tables of agent: none" in done.stdout
    assert not workspace.seen(POST)

    driver.write("sluice.yaml", "mine")
    assert driver.run("init").returncode == 2 and (driver.home / "sluice.yaml").read_text() == "mine"


def test_the_starter_file_holds_with_its_examples_switched_on(driver):
    driver.run("init")
    keys = ("host:", "warehouse_id:", "credential:", "audit:", "dir:", "deny:", "columns:", "rows:", "samples.")
    lines = (driver.home / "sluice.yaml").read_text().splitlines()
    examples = [
        line.replace("# ", "", 1) if line.lstrip(" #").startswith(keys) and line.lstrip().startswith("#") else line
        for line in lines
    ]
    assert sum(line != example for line, example in zip(lines, examples, strict=True)) == 10
    done = driver.run("check", "--offline", "--config", driver.write("all.yaml", "\n".join(examples)), "SELECT 1")
    assert done.returncode == 0, done.stderr


def test_a_credential_that_may_not_ask_for_the_default_catalog_is_told_to_name_one(driver, workspace):
    workspace.inject("default_namespace_ws|metastore-assignment", faults.status(403, "PERMISSION_DENIED"), 100)
    done = driver.run("doctor")
    assert done.returncode == 1 and "DATABRICKS_CATALOG" in done.stdout
    driver.login["DATABRICKS_CATALOG"] = "main"
    assert driver.query("SELECT count(*) FROM sales.orders")["rows"] == [[2500]]


def test_doctor_names_the_views_that_are_refused(driver, workspace):
    workspace.warehouse_state = "STOPPED"
    driver.configure()
    done = driver.run("doctor")
    assert done.returncode == 0 and "is STOPPED" in done.stdout
    assert "views refused to bot: main.sales.opaque, main.sales.payroll\n" in done.stdout
    assert '"schema main.sales"' in driver.audit_text() and "`payroll`" in driver.audit_text()


@pytest.mark.parametrize(
    ("variables", "subject", "advice"),
    [
        ({"MAX_ROWS": "many"}, "file", "MAX_ROWS"),
        ({"DATABRICKS_TOKEN": ""}, "credential", "DATABRICKS_TOKEN"),
        ({"DATABRICKS_TOKEN": "dapi-expired"}, "credential", "Make a new one"),
        (
            {"DATABRICKS_TOKEN": "", "DATABRICKS_CLIENT_ID": "a", "DATABRICKS_CLIENT_SECRET": "b"},
            "credential",
            "service principal",
        ),
        ({"DATABRICKS_WAREHOUSE_ID": "0000"}, "warehouse", "Connection details"),
        ({"XDG_STATE_HOME": "/dev/null/state"}, "audit folder", "audit.dir"),
    ],
)
def test_doctor_says_what_to_do(driver, variables, subject, advice):
    driver.login |= variables
    done = driver.run("doctor")
    assert done.returncode == 1 and f"FAIL  {subject}: " in done.stdout and advice in done.stdout, done.stdout
    assert "dapi-" not in done.stdout


@pytest.mark.long
def test_live_check_passes_on_the_stand_in(driver, workspace):
    script = Path(__file__).parents[3] / "scripts/live-check"
    environment = {**driver.environment, "SLUICE": driver.binary, "PATH": "/usr/bin:/bin"}
    file = "/Volumes/main/raw/in/a.txt"
    environment |= {"LIVE_GENIE_SPACE": "s", "LIVE_FILE": file, "LIVE_INDEX": "main.sales.index", "LIVE_COLUMN": "name"}
    environment |= {"LIVE_FUNCTION": "main.sales.twice", "LIVE_ARGUMENTS": '{"n": 2}'}
    workspace.genie.spaces.add("s")
    workspace.genie.will_say(Query("SELECT count(*) FROM main.sales.orders", [["2500"]]), "There are 2500.")
    workspace.volumes.files[file] = b"text"
    workspace.search.add_index("main.sales.index", [{"id": 1, "name": "Ada"}], "name", "main.sales.customers")
    workspace.metastore.add_function("main.sales.twice", [("n", "int")], "INT", "2 * n")
    done = subprocess.run([script, "main.sales.orders"], env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert all(f"ok    {name}" in done.stdout for name in ("Genie", "a function", "a search", "a volume", "a file"))
    workspace.statements.denied_tables.add("main.sales.orders")
    assert (
        subprocess.run([script, "main.sales.orders"], env=environment, capture_output=True, timeout=300).returncode == 1
    )
