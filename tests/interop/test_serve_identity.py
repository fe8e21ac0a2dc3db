"""Who gets in: tokens, JWTs from oauth2-mock-server, and client certificates, all over TLS."""

import base64
import contextlib
import json
import signal
import socket
import ssl
import subprocess
import time
from pathlib import Path

import pytest
import yaml
from certificates import Authority
from mcp_clients import CLIENTS, rows_of, rule_of, sql_call
from serving import Server, demo_config, digest, token_of, wait_until

ONE = sql_call("SELECT 1")
COUNT = "SELECT count(*) FROM shipments"


class Provider(contextlib.AbstractContextManager):
    def __init__(self):
        script = Path(__file__).with_name("identity_provider.mjs")
        self.process = subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.url = self.process.stdout.readline().strip()

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def token(self, alg="RS256", kid=None, **claims):
        usual = {"sub": "carol", "aud": "sluice", "scope": "openid sql", "realm": {"groups": ["Staff"]}}
        request = {"kid": kid or alg, "alg": alg, "claims": usual | claims}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return self.process.stdout.readline().strip()

    def section(self):
        return {
            "issuer": self.url,
            "audience": "sluice",
            "scopes": ["sql"],
            "algorithms": ["RS256", "PS384", "ES256", "ES512", "EdDSA"],
            "claims": {"roles": "realm.groups", "attributes": {"region": "office"}},
            "role_map": {"Staff": ["reader"]},
        }


@pytest.fixture(scope="module")
def provider():
    with Provider() as running:
        yield running


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("certificates"), "ours")


def secure_config(authority, provider):
    tls = authority.for_server() | {"client_ca": str(authority.file)}
    config = demo_config(server={"tls": tls}, oidc=provider.section())
    config["roles"]["reader"]["tables"]["allow"].append("samples.crm.customers")
    config["roles"]["reader"]["rows"] = {"samples.crm.customers": "region = :region"}
    for name, principal in config["principals"].items():
        principal |= {"attributes": {"region": "EU"}, "certificate_names": [name, f"spiffe://test/{name}"]}
    config["principals"]["bob"]["oidc_subjects"] = ["bobs-client"]
    config["principals"]["ann"]["token_sha256"] += [
        {"digest": digest("secret-of-old"), "expires": "2020-01-01"},
        {"digest": digest("secret-of-next").upper(), "expires": "2200-01-01T00:00:00Z"},
    ]
    return config


@pytest.fixture(scope="module")
def server(sluice, tmp_path_factory, authority, provider):
    with Server(
        sluice, tmp_path_factory.mktemp("serve"), secure_config(authority, provider), authority.file
    ) as running:
        yield running


def who(server, **options):
    """The principal and the way of identification that the audit log shows for a call."""
    marker = str(time.monotonic_ns())
    rows_of(server.sql(f"SELECT {marker}", **options))
    record = next(record for record in server.records() if marker in record.get("sql", ""))
    return record["principal"], record["identified_by"]


@pytest.mark.parametrize("credential", ["token", "jwt"])
@pytest.mark.parametrize("client", CLIENTS)
def test_official_clients_work_over_https(server, provider, client, credential):
    token = token_of("ann") if credential == "token" else provider.token()
    calls = [("run_sql", {"query": query}) for query in (COUNT, "DROP TABLE shipments")]
    session = CLIENTS[client](server.target(token), calls)
    assert client.endswith(session["revision"])
    assert rows_of(session["results"][0]) == [[5000]]
    assert rule_of(session["results"][1]) == "read_only"


def test_a_stranger_is_told_where_to_sign_in(server, provider):
    reply = server.post(ONE, token=None)
    path = "/.well-known/oauth-protected-resource/mcp"
    url = server.url.removesuffix("/mcp") + path
    assert reply.status == 401
    assert reply.headers["WWW-Authenticate"] == f'Bearer realm="sluice", resource_metadata="{url}", scope="sql"'
    metadata = json.loads(server.get(path).text)
    assert (metadata["resource"], metadata["authorization_servers"]) == (server.url, [provider.url])
    wait_until(lambda: any(record.get("reason") == "missing" for record in server.records()))


def test_an_official_client_finds_the_provider_and_signs_in(sluice, tmp_path, authority):
    with Provider() as provider:
        provider.token()  # Gives it a key.
        config = secure_config(authority, provider)
        with Server(sluice, tmp_path, config, authority.file) as server:
            config["oidc"]["audience"] = server.url
            server.reload(lambda: server.write(config))
            client = {"clientId": "bobs-client", "clientSecret": "x", "expectedIssuer": provider.url}
            target = server.target(None) | {"oauth": client}
            session = CLIENTS["typescript 2026-07-28"](target, [("run_sql", {"query": COUNT})])
            assert rows_of(session["results"][0]) == [[5000]]


def test_tokens_rotate_and_expire(server):
    assert who(server, token="secret-of-next") == who(server, token=token_of("ann")) == ("ann", "token")
    for token in ("secret-of-old", "secret-of-nobody", digest(token_of("ann")), "a.b.c"):
        reply = server.post(ONE, token=token)
        assert reply.status == 401 and 'error="invalid_token"' in reply.headers["WWW-Authenticate"]


def test_a_minted_token_gets_in(sluice, tmp_path):
    minted = yaml.safe_load(subprocess.check_output([sluice, "token", "new", "--expires", "90d"]))
    config = demo_config()
    config["principals"]["bob"]["token_sha256"] = minted["token_sha256"]
    with Server(sluice, tmp_path, config) as server:
        assert who(server, token=minted["token"]) == ("bob", "token")
    for wrong in ("soon", "2020-01-01"):
        assert subprocess.run([sluice, "token", "new", "--expires", wrong], capture_output=True).returncode == 2


@pytest.mark.parametrize("alg", ["RS256", "PS384", "ES256", "ES512", "EdDSA"])
def test_a_new_key_is_fetched_when_a_token_names_it(server, provider, alg):
    assert who(server, token=provider.token(alg)) == ("oidc:carol", "jwt")


def test_claims_give_principal_roles_and_attributes(server, provider):
    assert who(server, token=provider.token(sub="bobs-client", realm=None)) == ("bob", "jwt")
    assert who(server, token=provider.token(sub="ann", aud=["other", "sluice"])) == ("oidc:ann", "jwt")
    regions = "SELECT DISTINCT region FROM samples.crm.customers"
    assert rows_of(server.sql(regions, token=provider.token(office="EU"))) == [["EU"]]
    assert rows_of(server.sql(regions, token=provider.token(office="x' OR 'a' = 'a"))) == []
    without = server.sql(regions, token=provider.token())
    assert without["isError"] or rows_of(without) == []


@pytest.mark.parametrize(
    ("changes", "status", "cause"),
    [
        ({"aud": "other"}, 401, "audience"),
        ({"aud": None}, 401, "audience"),
        ({"iss": "https://id.test"}, 401, "issuer"),
        ({"exp": 1_000_000}, 401, "expired"),
        ({"exp": None}, 401, "no expiry"),
        ({"nbf": 9_000_000_000}, 401, "not valid yet"),
        ({"sub": None}, 401, "`sub`"),
        ({"alg": "ES384"}, 401, "algorithm"),
        ({"scope": "openid sqlx"}, 403, "insufficient_scope"),
        ({"realm": {"groups": "Not Staff"}}, 403, "no role"),
        ({"realm": {"groups": ["reader"]}}, 403, "no role"),
    ],
)
def test_a_wrong_jwt_is_refused(server, provider, changes, status, cause):
    reply = server.post(ONE, token=provider.token(**changes))
    assert reply.status == status and cause in reply.text


def test_an_altered_jwt_is_refused(server, provider):
    head, claims, signature = provider.token().split(".")
    other_claims = provider.token(sub="bobs-client").split(".")[1]
    assert "not signed" in server.post(ONE, token=f"{head}.{other_claims}.{signature}").text
    for alg in ("none", "HS256", "PS384"):
        other_head = base64.urlsafe_b64encode(json.dumps({"alg": alg, "kid": "RS256"}).encode()).decode().rstrip("=")
        for ending in ("", signature):
            assert server.post(ONE, token=f"{other_head}.{claims}.{ending}").status == 401


def test_a_jwt_that_passed_still_expires(server, provider):
    expiry = int(time.time()) + 4
    token = provider.token(exp=expiry)
    assert server.post(ONE, token=token).status == 200
    wait_until(lambda: time.time() > expiry)
    assert server.post(ONE, token=token).status == 401


def test_known_keys_outlive_the_provider_and_a_reload(sluice, tmp_path):
    with Provider() as provider, Server(sluice, tmp_path, demo_config(oidc=provider.section())) as server:
        first, second = provider.token(), provider.token(sub="dave")
        assert server.post(ONE, token=first).status == 200
        under_new_key = provider.token(kid="new")
        provider.__exit__()
        server.reload(lambda: server.process.send_signal(signal.SIGHUP))
        assert server.post(ONE, token=second).status == 200
        assert server.post(ONE, token=under_new_key).status == 503


def test_client_certificates(server, authority, tmp_path):
    def presenting(certificate):
        return {"token": None, "connection": server.connect(server.tls(certificate))}

    assert who(server, **presenting(authority.issue("ann"))) == ("ann", "certificate")
    assert who(server, **presenting(authority.issue("ann", "URI:spiffe://test/bob"))) == ("bob", "certificate")
    for wrong in (
        authority.issue("nobody"),
        authority.issue("ann", use="serverAuth"),
        authority.issue("both", "URI:spiffe://test/ann,URI:spiffe://test/bob"),
        Authority(tmp_path, "ours").issue("ann"),
    ):
        assert server.post(ONE, **presenting(wrong)).status == 401


def test_a_reload_replaces_certificates_and_reaches_open_connections(sluice, tmp_path, provider):
    old, new = Authority(tmp_path, "old"), Authority(tmp_path, "new")
    config = secure_config(old, provider)
    with Server(sluice, tmp_path, config, old.file) as server:
        open_connection = server.connect(server.tls(old.issue("ann")))
        assert server.post(ONE, token=None, connection=open_connection).status == 200

        def renew():
            Path(new.for_server()["certificate"]).replace(config["server"]["tls"]["certificate"])
            old.file.write_text(new.file.read_text())

        server.reload(renew)
        assert server.post(ONE, token=None, connection=open_connection).status == 401
        assert server.post(ONE, token=None, connection=server.connect(server.tls(new.issue("ann")))).status == 200


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_tls_starts_at_1_2(server):
    context = server.tls()
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version, context.maximum_version = ssl.TLSVersion.TLSv1, ssl.TLSVersion.TLSv1_2
    assert server.post(ONE, connection=server.connect(context)).status == 200
    context.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises(ssl.SSLError, match="ALERT_PROTOCOL_VERSION"):
        server.connect(context).connect()


def test_plain_http_is_told_to_use_tls(server):
    with server.socket() as raw:
        raw.sendall(b"GET /mcp HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert b"https://" in raw.recv(4096, socket.MSG_WAITALL)


def test_the_certificate_names_the_hosts(server):
    assert server.post(ONE, headers={"Host": "sluice.test"}).status == 200
    assert server.post(ONE, headers={"Host": "other.test"}).status == 403
