"""The files of dashboards/, against a real Prometheus, promtool and Grafana's published schema."""

import json
import math
import os
import re
import signal
import socket
import subprocess
import urllib.error
import urllib.parse
import urllib.request
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import pytest
import yaml
from serving import wait_until

ROOT = Path(__file__).parents[2]
PROMETHEUS = ROOT / "dashboards/prometheus"
DASHBOARDS = {file.stem: json.loads(file.read_text()) for file in (ROOT / "dashboards/grafana").glob("*.json")}


def promtool(*arguments, text=None):
    run = subprocess.run([ROOT / "scripts/promtool", *arguments], input=text, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def get(url):
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60).read().decode()


@pytest.fixture(scope="module")
def scraped(sluice, tmp_path_factory):
    """The demo traffic, and a Prometheus that scrapes it under the shipped configuration, only faster."""
    folder = tmp_path_factory.mktemp("prometheus")
    with ExitStack() as running:
        traffic = running.enter_context(
            subprocess.Popen(
                [ROOT / "scripts/demo-traffic", "300"],
                env=os.environ | {"SLUICE": sluice, "METRICS_LISTEN": "127.0.0.1:0"},
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        running.callback(traffic.send_signal, signal.SIGTERM)
        metrics_url = traffic.stdout.readline().split()[-1]

        config = yaml.safe_load((PROMETHEUS / "prometheus.yml").read_text())
        config["global"] = {"scrape_interval": "1s", "evaluation_interval": "1s"}
        config["rule_files"] = [str(PROMETHEUS / file) for file in config["rule_files"]]
        config["scrape_configs"][0]["static_configs"][0]["targets"] = [urllib.parse.urlparse(metrics_url).netloc]
        (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        prometheus = running.enter_context(
            subprocess.Popen(["prometheus", f"--web.listen-address={address}", "--log.level=warn"], cwd=folder)
        )
        running.callback(prometheus.terminate)

        def ask(path, **query):
            return json.loads(get(f"http://{address}/api/v1/{path}?{urllib.parse.urlencode(query)}"))["data"]

        def is_scraping():
            try:
                return ask("query", query="up == 1")["result"]
            except urllib.error.URLError:
                return False

        wait_until(is_scraping)
        yield SimpleNamespace(ask=ask, metrics_url=metrics_url)


def values_of(scraped, expression, principal=".*"):
    for variable, value in {"$principal": principal, "$__rate_interval": "2m", "$__range": "1h"}.items():
        expression = expression.replace(variable, value)
    values = [float(series["value"][1]) for series in scraped.ask("query", query=expression)["result"]]
    return [value for value in values if math.isfinite(value)]


def test_every_panel_shows_the_traffic(scraped):
    # Nothing fails here, and a scrape seldom meets a statement in flight.
    may_be_zero = {"Records not kept", "Statements in flight", "Reloads"}
    waiting = [
        (panel["title"], target["expr"])
        for dashboard in DASHBOARDS.values()
        for panel in dashboard["panels"]
        for target in panel["targets"]
    ]
    assert len(DASHBOARDS) == 3 and len(waiting) > 30

    def all_have_data():
        for title, expression in list(waiting):
            values = values_of(scraped, expression)
            if values and (max(values) > 0 or title in may_be_zero):
                waiting.remove((title, expression))
        return not waiting

    try:
        wait_until(all_have_data, seconds=120)
    except AssertionError:
        pytest.fail(f"no data for {waiting}")


def test_the_principal_variable_lists_and_narrows(scraped):
    for dashboard in DASHBOARDS.values():
        variables = {variable["name"]: variable for variable in dashboard["templating"]["list"]}
        metric, label = re.fullmatch(r"label_values\((\w+), (\w+)\)", variables["principal"]["query"]).groups()
        listed = scraped.ask(f"label/{label}/values", **{"match[]": metric})
        assert listed == ["curious-bot", "planner", "support-bot"]
        assert variables["datasource"]["query"] == "prometheus"
        assert {panel["datasource"]["uid"] for panel in dashboard["panels"]} == {"${datasource}"}

    refusals = next(panel for panel in DASHBOARDS["security"]["panels"] if panel["title"] == "Refusals")
    expression = refusals["targets"][0]["expr"]
    wait_until(lambda: any(values_of(scraped, expression, "curious-bot")))
    assert values_of(scraped, expression, "planner") == [0]


def test_promtool_passes_the_metrics_that_the_alerts_and_docs_name(scraped):
    wait_until(lambda: "sluice_failed_logins_total" in get(scraped.metrics_url))
    text = get(scraped.metrics_url)
    promtool("check", "metrics", text=text)
    served = set(re.findall(r"^# TYPE (\w+)", text, re.MULTILINE))
    assert set(re.findall(r"sluice_\w+", (PROMETHEUS / "alerts.yml").read_text())) <= served
    assert set(re.findall(r"`(sluice_\w+)`", (ROOT / "docs/monitoring.md").read_text())) == served


def test_promtool_passes_the_configuration_and_the_alerts():
    promtool("check", "config", PROMETHEUS / "prometheus.yml")
    promtool("test", "rules", PROMETHEUS / "alerts_test.yml")


def test_dashboards_fit_grafanas_schema():
    schemas = json.loads(subprocess.check_output(["node", Path(__file__).with_name("grafana_schema.mjs")]))
    for dashboard in DASHBOARDS.values():
        jsonschema.validate(dashboard, schemas["dashboard"])
        for panel in dashboard["panels"]:
            jsonschema.Draft7Validator(schemas[panel["type"]]).validate(panel["options"])
            if custom := panel["fieldConfig"]["defaults"].get("custom"):
                jsonschema.Draft7Validator(schemas[panel["type"] + "_fields"]).validate(custom)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(DASHBOARDS["usage"] | {"panels": [{"type": "stat", "gridPos": 1}]}, schemas["dashboard"])
