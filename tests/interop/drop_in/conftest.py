import pytest
from databricks_clients import analyst, config_with, drop_ins

ROLES = {
    "ann": analyst(),
    "bob": analyst(),
    "large": analyst(rows=5000),
    "bulk": analyst(bytes="25MB"),
    "single": analyst(concurrent=1),
    "browser": {**analyst(), "tools": ["unity_catalog"]},
    "sampler": {**analyst(), "tools": ["sample_rows"]},
}


@pytest.fixture(scope="module")
def serve(sluice, tmp_path_factory):
    with drop_ins(sluice, tmp_path_factory) as make:
        yield make


@pytest.fixture(scope="module")
def server(serve):
    with serve(config_with(ROLES)) as running:
        yield running
