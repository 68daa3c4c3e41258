"""occdash with no option given, beside the libraries, on the logs of `real_logs.py`. Prints Markdown tables.

python -m benchmarks.logs DIR [--left-out]

DIR has a file SLUG.csv.gz for each row of `real_logs.csv`: that source's readings, with the columns `time` and `fault`.
With --left-out, each family is judged with the settings that the other families choose.
"""

import argparse
import warnings
from itertools import product
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import occdash
from benchmarks import real_logs
from occdash.checks import tuning

FIGURES = ["kept", "caught", "AUC", "AP"]
SETTINGS = {"LOG_MARGIN": (1.4, 1.8, 2.4), "SHIFT_WEIGHT": (0.5, 0.8)}  # those that trade false alarms for faults
WANTED_KEPT = 0.85


def ours(history: pd.DataFrame, later: pd.DataFrame, rate: float) -> tuple[np.ndarray, np.ndarray]:
    scores = occdash.score(history, later, false_alarm=rate)
    return scores.scores, scores.flagged


def has_episode_on_fault(log: real_logs.Log) -> bool:
    """Whether `find`, given the whole run, reports an episode of which at least half lies within the fault."""
    faulty = np.append(np.zeros(len(log.history), dtype=bool), log.faulty)
    episodes = occdash.find(pd.concat([log.history, log.later])).episodes
    return any(faulty[episode.first_row - 1 : episode.last_row].mean() >= 0.5 for episode in episodes)


def left_out(logs: list[real_logs.Log]) -> pd.DataFrame:
    """The other families choose the settings that catch most while they keep the rate, or else that come nearest."""
    tried = {}
    for values in product(*SETTINGS.values()):
        with patch.multiple(tuning, **dict(zip(SETTINGS, values, strict=True))):
            tried[values] = real_logs.measure(ours, logs)
        print(line(f"all families at {values}", tried[values]), flush=True)
    found = {}
    for family in sorted({log.family for log in logs}):
        others = {values: figures.drop(family).mean() for values, figures in tried.items()}
        chosen = max(others, key=lambda values: (min(others[values]["kept"], WANTED_KEPT), others[values]["caught"]))
        found[f"{family}, at {chosen}"] = tried[chosen].loc[family]
    return pd.DataFrame(found).T


def line(title: str, by_family: pd.DataFrame) -> str:
    return f"| {title} | {' | '.join(f'{figure:.3f}' for figure in by_family[FIGURES].mean())} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.logs", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--left-out", action="store_true")
    arguments = parser.parse_args()
    logs = list(real_logs.logs(arguments.folder))
    warnings.simplefilter("ignore")
    print(f"| | {' | '.join(FIGURES)} |", "| --- " * 5 + "|", sep="\n")
    found = left_out(logs) if arguments.left_out else real_logs.measure(ours, logs)
    print(line("occdash", found), *(line(family, found.loc[[family]]) for family in found.index), sep="\n", flush=True)
    if arguments.left_out:
        return
    runs = [log for log in logs if log.family == "skab" and log.faulty.any()]
    print("SKAB: F1 {F1:.3f} at {false alarms:.1%} false alarms.".format(**real_logs.skab_leaderboard(ours, runs)))
    print(f"`find` has an episode on the fault in {sum(map(has_episode_on_fault, runs))} of {len(runs)} runs.")
    for peer, method in real_logs.PEERS.items():
        print(line(peer, real_logs.measure(method, logs)), flush=True)


if __name__ == "__main__":
    main()
