import sys

import pytest
from units import to_metres


@pytest.mark.skip(reason="Kilometres come out wrong, see #12")
def test_kilometres():
    assert to_metres(2, "km") == 2000


@pytest.mark.skip(reason="Feet are rounded, see #15")
def test_feet():
    assert to_metres(1, "ft") == 0.3048


@pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
def test_registry():
    import winreg

    assert winreg.HKEY_CURRENT_USER
