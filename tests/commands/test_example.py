"""The example tables are at hand on a fresh install, and show what they are said to."""

import occdash
from occdash.cli import main


def test_the_pump_has_its_three_faults_and_no_other_file_is_replaced(tmp_path):
    assert [main(["example", str(tmp_path)]) for _ in range(2)] == [0, 0]
    episodes = occdash.find(tmp_path / "pump-log.csv").episodes
    assert [(episode.columns[0], episode.lasting) for episode in episodes] == [
        ("current (A)", False),
        ("pressure (bar)", False),
        ("vibration (mm/s)", True),
    ]
    assert abs(episodes[-1].first_row - 791) < 20
    assert not occdash.find(tmp_path / "pump-healthy-week.csv").episodes

    (tmp_path / "pump-log.csv").write_text("mine")
    assert main(["example", str(tmp_path)]) == 2
    assert (tmp_path / "pump-log.csv").read_text() == "mine"
