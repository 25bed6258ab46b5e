import pytest
from live_nodes import Lab


@pytest.fixture
def lab(elect):
    lab = Lab(elect)
    yield lab
    lab.close()
