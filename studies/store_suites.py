"""Store the named suites' placements on the shipped atlases: `python -m studies.store_suites`."""

from occdash import load_atlas
from occdash.atlas.files import SHIPPED_ATLASES
from occdash.atlas.suites import named
from occdash.atlas.suites.gathering import Gatherer
from studies.tables import data_folder


def main() -> None:
    data_dir = data_folder(__doc__)
    for atlas in map(load_atlas, SHIPPED_ATLASES):
        for name in named.TITLES:
            if lacking := [one for one in named.identities(name, atlas) if one.id not in atlas.by_id]:
                named.store(name, atlas, Gatherer(atlas, data_dir, report=print).place(lacking))


if __name__ == "__main__":
    main()
