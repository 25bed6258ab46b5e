import pytest


@pytest.fixture
def command(elect):
    """The command, under a name that leaves `elect` to the package."""
    return elect
