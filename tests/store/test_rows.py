from pathlib import PurePosixPath, PureWindowsPath

import pytest

from occdash.store.rows import read_only_address


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\server\share\rows.db"), "file:////server/share/rows.db"),
        (PureWindowsPath(r"C:\My data\rows.db"), "file:///C:/My%20data/rows.db"),
        (PurePosixPath("/data/50%?#/rows.db"), "file:///data/50%25%3F%23/rows.db"),
    ],
)
def test_an_address_for_sqlite_has_no_host(path, address):
    assert read_only_address(path) == f"{address}?mode=ro&immutable=1"
