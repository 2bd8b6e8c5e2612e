import pytest

from featsel_core.data.samples import SAMPLES


@pytest.fixture(scope="session")
def boston():
    return SAMPLES["boston"].dataset()


@pytest.fixture(scope="session")
def diabetes():
    return SAMPLES["diabetes"].dataset()
