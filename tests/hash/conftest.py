from contextlib import closing

import pytest
from register_user import RegisterUser

from octacurve.rtl.profiles import as_profile
from octacurve.sim.core_model import CoreModel


@pytest.fixture(params=["fast", pytest.param("compact", marks=pytest.mark.full)])
def user(request):
    with closing(CoreModel(as_profile(request.param, with_hash=True))) as core:
        yield RegisterUser(core)
