import errno
import os

import pytest

from occdash.store import writing
from occdash.store.kinds import STORED, Kind
from occdash.store.writing import replacing_text, write_files, write_text

FOLDER = Kind("any folder", lambda folder: True, is_folder=True)
posix = pytest.mark.skipif(os.name != "posix", reason="needs modes, links and pipes")


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing_behind(tmp_path):
    (path := tmp_path / "labels.csv").write_text("old")
    with pytest.raises(OSError, match=r"No space left: .*labels\.csv"), replacing_text(path, STORED) as file:
        file.write("half of the new")
        raise OSError(errno.ENOSPC, "No space left")
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("labels.csv", "old")]


@posix
def test_the_mode_and_a_link_are_kept(tmp_path):
    (real := tmp_path / "v1.model").write_text("old")
    real.chmod(0o600)
    (link := tmp_path / "current").symlink_to(real.name)
    with replacing_text(link, STORED) as file:
        assert os.fstat(file.fileno()).st_mode & 0o777 == 0o600
        file.write("é\r\n")
    assert link.is_symlink() and real.read_bytes() == "é\r\n".encode() and real.stat().st_mode & 0o777 == 0o600


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_text(pipe, "through", STORED)
    assert os.read(reader, 20) == b"through" and pipe.is_fifo()
    os.close(reader)


def test_files_that_belong_together_are_replaced_together(tmp_path, monkeypatch):
    write_files(tmp_path, {"a": "old", "b": b"old"}, FOLDER)
    space = iter([None])
    monkeypatch.setattr(writing.os, "fsync", lambda file: next(space, 1) and os.close(-1))
    with pytest.raises(OSError):
        write_files(tmp_path, {"a": "new", "b": b"new"}, FOLDER)
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"a": "old", "b": "old"}


def test_a_save_removes_what_a_killed_one_left_and_nothing_else(tmp_path):
    for name in (".0123456789ab.part", "film.part"):
        (tmp_path / name).write_text("half")
        os.utime(tmp_path / name, (0, 0))
    (tmp_path / ".ba9876543210.part").write_text("still being written")
    write_text(tmp_path / "new", "whole", STORED)
    assert {path.name for path in tmp_path.iterdir()} == {"film.part", ".ba9876543210.part", "new"}
