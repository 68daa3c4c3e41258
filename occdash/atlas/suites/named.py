"""The suites that have a name. Where a shipped atlas lacks their problems, their placements are shipped beside it."""

import json
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cache
from pathlib import Path

from occdash import paths
from occdash.arrays import Json
from occdash.atlas.atlas import Atlas, Entry, Identity
from occdash.atlas.files import load_atlas
from occdash.atlas.placement import Placement, locate, with_unfolded
from occdash.atlas.portraits import Portrait
from occdash.atlas.suites.suite import Guest
from occdash.store.kinds import STORED
from occdash.store.writing import write_text
from occdash.tables.catalogue.listing import adbench_sources

TITLES = {"adbench": "ADBench", "paper": "Tax and Duin's problems"}


def identities(name: str, atlas: Atlas) -> list[Identity]:
    """A named suite's problems, to be read as this atlas reads its own."""
    keeps_blanks = atlas.protocol.missing == "keep"
    return [replace(identity, keeps_blanks=keeps_blanks) for identity in _identities(name)]


def known(name: str, atlas: Atlas) -> dict[str, Entry | Guest]:
    """By id, those of a named suite's problems that need no fitting: the atlas's own, and the stored ones."""
    ids = [identity.id for identity in _identities(name)]
    own = {key: entry for key in ids if (entry := atlas.by_id.get(key)) and entry.source and not entry.recipe}
    return {**own, **{guest.entry.id: guest for guest in _stored(name, atlas)}}


def store(name: str, atlas: Atlas, guests: Sequence[Guest]) -> None:
    problems = {
        guest.entry.id: {"placement": guest.placement.to_json(), "portrait": guest.entry.portrait.to_text()}
        for guest in guests
        if guest.entry.portrait
    }
    document = {"protocol": atlas.protocol.signature, "revision": atlas.revision, "problems": problems}
    write_text(_folder() / f"{name}.{atlas.name}.json", json.dumps(document, separators=(",", ":")) + "\n", STORED)


@cache
def _identities(name: str) -> tuple[Identity, ...]:
    if name == "paper":
        keys = [field.name for field in fields(Identity)]
        return tuple(Identity(**{key: getattr(entry, key) for key in keys}) for entry in load_atlas("paper").entries)
    return tuple(
        Identity(
            source.slug,
            source.title,
            source.family,
            source.slug,
            source.normal_label,
            **{key: getattr(source, key) for key in ("domain", "kind", "credit", "licence", "url")},
        )
        for source in adbench_sources().values()
    )


def _stored(name: str, atlas: Atlas) -> list[Guest]:
    """Profiles serve any atlas of their protocol. On another than their own, they are located again."""
    for document in _documents(name):
        if (document["protocol"], document["revision"]) == (atlas.protocol.signature, atlas.revision):
            stored = document["problems"]
            return [_guest(one, stored[one.id], atlas) for one in identities(name, atlas) if one.id in stored]
    return []


def _guest(identity: Identity, stored: Json, atlas: Atlas) -> Guest:
    placement = Placement.from_json(stored["placement"])
    if placement.atlas_fingerprint != atlas.fingerprint:
        placement = locate(placement.profile, atlas)
    entry = Entry.of(identity, placement.profile, Portrait.from_text(stored["portrait"]))
    return Guest(entry, with_unfolded(placement, atlas))


@cache
def _documents(name: str) -> list[Json]:
    return [json.loads(path.read_bytes()) for path in sorted(_folder().glob(f"{name}.*.json"))]


def _folder() -> Path:
    return paths.shipped("precomputed") / "suites"
