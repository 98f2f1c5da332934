from contextlib import closing

import pytest
from c_library import Device, Library, Status
from fake_core import FakeCore
from hash_core import HashCore


@pytest.fixture
def library():
    with Library() as library:
        yield library


@pytest.fixture
def core():
    return FakeCore()


@pytest.fixture
def hash_core():
    with closing(HashCore()) as core:
        yield core


@pytest.fixture(params=["software", "accelerator", "protected software", "protected accelerator"])
def device(request, library, core):
    device = Device(library, core if "accelerator" in request.param else None)
    if "protected" in request.param:
        device.protect()
    assert device.status == Status.OK
    return device
