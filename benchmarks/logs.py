"""occdash with no option given, beside the libraries, on the logs of `real_logs.py`. Prints Markdown tables.

python -m benchmarks.logs DIR

DIR has a file SLUG.csv.gz for each row of `real_logs.csv`: that source's readings, with the columns `time` and `fault`.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import occdash
from benchmarks import real_logs

FIGURES = ["kept", "caught", "AUC", "AP"]


def ours(history: pd.DataFrame, later: pd.DataFrame, rate: float) -> tuple[np.ndarray, np.ndarray]:
    scores = occdash.score(history, later, false_alarm=rate)
    return scores.scores, scores.flagged


def has_episode_on_fault(log: real_logs.Log) -> bool:
    """Whether `find`, given the whole run, reports an episode of which at least half lies within the fault."""
    faulty = np.append(np.zeros(len(log.history), dtype=bool), log.faulty)
    episodes = occdash.find(pd.concat([log.history, log.later])).episodes
    return any(faulty[episode.first_row - 1 : episode.last_row].mean() >= 0.5 for episode in episodes)


def line(title: str, by_family: pd.DataFrame) -> str:
    return f"| {title} | {' | '.join(f'{figure:.3f}' for figure in by_family[FIGURES].mean())} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.logs", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    logs = list(real_logs.logs(parser.parse_args().folder))
    warnings.simplefilter("ignore")
    found = real_logs.measure(ours, logs)
    print(f"| | {' | '.join(FIGURES)} |", "| --- " * 5 + "|", line("occdash", found), sep="\n")
    print(*(line(family, found.loc[[family]]) for family in found.index), sep="\n", flush=True)
    runs = [log for log in logs if log.family == "skab" and log.faulty.any()]
    print("SKAB: F1 {F1:.3f} at {false alarms:.1%} false alarms.".format(**real_logs.skab_leaderboard(ours, runs)))
    print(f"`find` has an episode on the fault in {sum(map(has_episode_on_fault, runs))} of {len(runs)} runs.")
    for peer, method in real_logs.PEERS.items():
        print(line(peer, real_logs.measure(method, logs)), flush=True)


if __name__ == "__main__":
    main()
