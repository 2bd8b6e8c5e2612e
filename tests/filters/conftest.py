import warnings

import pytest

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from tests.tables import real_file


@pytest.fixture(autouse=True)
def no_numpy_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield


@pytest.fixture(scope="session")
def iris():
    return SAMPLES["iris"].dataset()


@pytest.fixture(scope="session")
def titanic():
    frame = fs.read_table(real_file("titanic_train.csv")).frame
    return fs.Dataset(frame, "Survived", include=["Cabin"])


@pytest.fixture(scope="session")
def ames():
    return fs.Dataset(fs.read_table(real_file("ames_train.csv")).frame, "SalePrice")
