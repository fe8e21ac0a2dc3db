import pytest
from team import Team


@pytest.fixture
def team(sluice, tmp_path):
    return Team(sluice, tmp_path)
