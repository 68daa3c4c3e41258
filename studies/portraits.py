"""How true the portraits are: `python -m studies.portraits`. It needs no table."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.stats import spearmanr

from occdash import Atlas, load_atlas
from occdash.atlas.descriptions import portrait_caveat
from studies.tables import table

Rows = Iterator[Sequence[object]]


def truth(atlases: Sequence[Atlas]) -> Rows:
    for atlas in atlases:
        entries = [entry for entry in atlas.map().entries if entry.portrait.auc is not None]
        shown, mean = np.array([(entry.portrait.auc, entry.profile.mean_auc) for entry in entries]).T
        warned = np.array([bool(portrait_caveat(entry.portrait, entry.profile)) for entry in entries])
        shares = (f"{(warned & side).mean():.0%}" for side in (shown < mean, shown > mean))
        yield atlas.name, f"{spearmanr(shown, mean)[0]:.2f}", *shares


def main() -> None:
    atlases = [load_atlas("paper"), load_atlas("wide")]
    print(table(["atlas", "rank correlation", "hide a separation", "show a false one"], truth(atlases)))


if __name__ == "__main__":
    main()
