import sqlite3

import numpy as np
import pytest

from occdash.store.cache import read_cached, write_cached


def test_a_damaged_cache_is_replaced_with_a_word(empty_home, caplog):
    write_cached({"old": {"x": np.arange(3)}})
    (empty_home / "cache" / "cache.db").write_bytes(b"not a database" * 500)
    assert read_cached(["old"]) == {}
    write_cached({"new": {"x": np.arange(3)}})
    assert read_cached(["new"])["new"]["x"].tolist() == [0, 1, 2]
    assert caplog.text.count("cache was damaged") == 1


def test_a_damaged_cache_leaves_no_connection_open(empty_home, monkeypatch):
    write_cached({"old": {"x": np.arange(3)}})
    (empty_home / "cache" / "cache.db").write_bytes(b"not a database" * 500)
    opened, connect = [], sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *args, **more: opened.append(connect(*args, **more)) or opened[-1])
    read_cached(["old"])
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        opened[-1].execute("SELECT 1")
