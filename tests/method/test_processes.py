import subprocess
import sys
import threading

from occdash.method.processes import end_with


def test_a_worker_ends_with_the_process_that_it_watches_though_its_own_parent_id_stays():
    ended = threading.Event()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as watched:
        end_with(watched.pid, ended.set)
        assert not ended.wait(0.2)
        watched.kill()
    assert ended.wait(60)
