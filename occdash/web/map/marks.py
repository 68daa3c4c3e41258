"""What a view adds to the map (uploads, traces and a suite), each with its entries in the key."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from occdash.arrays import Json
from occdash.atlas.suites.suite import Guest
from occdash.atlas.trace import QUANTITIES, Step, Trace, amount
from occdash.comparison.leads import LEAD_COLOURS
from occdash.web import formatting
from occdash.web.map.colouring import colouring, lead_shade, lead_words
from occdash.web.map.scene import Scene
from occdash.web.map.suites import members_named
from occdash.web.map.view import leads_of
from occdash.web.viewer.cards import card
from occdash.web.viewer.styles import STYLES

# Okabe and Ito's palette, which people with any common colour blindness can tell apart, with a darker yellow.
_PATH_COLOURS = ("#2f7fd1", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#d6c51f")


@dataclass
class Overlay:
    """`marks` and `paths` are as the viewer takes them. `key` says what they mean."""

    marks: list[Json] = field(default_factory=list)
    paths: list[Json] = field(default_factory=list)
    key: list[Json] = field(default_factory=list)


def key_entry(kind: str, label: str, like: str = "", /, **style: object) -> Json:
    """An entry for the shapes of one `kind`. Its swatch has their style, or that of the kind which it is `like`."""
    return {"kind": kind, "label": label, "style": STYLES[like or kind] | style}


def uploads_and_traces(scene: Scene) -> Overlay:
    overlay = Overlay()
    for name, running in scene.traces.items():
        if running and running.trace and scene.path(name):
            _add_trace(overlay, scene, name, running.trace)
    if overlay.paths:
        overlay.key.append(key_entry("start", "a trace's first step; each shows its value", fill="muted"))
    if any(step.dropped for name in scene.traces for step, _ in scene.path(name)):
        overlay.key.append(key_entry("step", "detectors dropped out", fill="surface", stroke="muted"))

    placed = [subject for subject in scene.subjects(scene.uploads) if scene.point(subject.id)]
    for upload in placed:
        overlay.marks.append(
            {
                "kind": "upload",
                "id": upload.id,
                "point": scene.point(upload.id),
                "label": upload.name + " (provisional)" * scene.uploads[upload.id].provisional,
                "card": card(upload.name, upload.profile, upload.portrait),
            }
        )
    if placed:
        overlay.key.append(key_entry("upload", "uploaded table"))
    return overlay


def path_colour(scene: Scene, name: str) -> str:
    return _PATH_COLOURS[scene.view.traces.index(name) % len(_PATH_COLOURS)]


def unfinished(trace: Trace) -> str:
    """How far a trace has come, or nothing once it is whole."""
    is_whole = len(trace.steps) == len(trace.values)
    return "" if is_whole else f"unfinished: {len(trace.steps)} of {len(trace.values)} steps"


def _add_trace(overlay: Overlay, scene: Scene, name: str, trace: Trace) -> None:
    """A line from a star through circles. A hollow circle is a step at which detectors dropped out."""
    subject = name.rpartition(":")[0]
    steps = scene.path(name)
    colour = path_colour(scene, name)
    overlay.paths.append({"points": [point for _, point in steps], "style": {"stroke": colour}})
    for step, point in steps:
        overlay.marks.append(
            {
                "kind": "step",
                "id": subject,
                "point": point,
                "label": f"{step.value:g}",
                "style": {"stroke": colour, "fill": "surface" if step.dropped else colour},
                "card": {"name": scene.name(subject), "lines": _step_lines(step, trace)},
            }
        )
    overlay.marks.append({"kind": "start", "point": steps[0][1], "style": {"fill": colour}})
    words = (scene.name(subject), f"steps in {QUANTITIES[trace.vary]}", unfinished(trace))
    overlay.key.append(key_entry("path", " · ".join(filter(None, words)), stroke=colour))


def _step_lines(step: Step, trace: Trace) -> list[str]:
    lines = [amount(trace.vary, step.value)]
    if step.mean_auc is not None:
        lines.append(f"Mean AUC {formatting.auc(step.mean_auc)}, best {formatting.auc(step.best_auc)}")
    if step.dropped:
        lines.append(f"Dropped out: {', '.join(step.dropped)}")
    return lines


def suite_overlay(scene: Scene) -> Overlay:
    """A diamond for each problem of the suite, and a halo round every problem that has none of it nearby."""
    overlay = Overlay()
    if not (shown := scene.suite):
        return overlay
    hollow = {"fill": "surface", "stroke": "text"}  # for the problems to which others were added by picking
    for entry in shown.suite.on(scene.map):
        guest = shown.suite.guests.get(entry.id)
        point = scene.layout.point_of(guest.placement.positions[scene.map.name]) if guest else scene.point(entry.id)
        overlay.marks.append(
            {
                "kind": "suite",
                "id": None if guest else entry.id,
                "point": point,
                "style": hollow if shown.picked and entry.id not in shown.picked.added else {},
                "card": card(entry.name, entry.profile, None),
            }
        )
    if overlay.marks:
        overlay.key.append(key_entry("suite", "picked" if shown.picked else shown.suite.name))
    if shown.picked and len(shown.picked.added) < len(shown.picked):
        overlay.key.append(key_entry("suite", shown.picked.name.rpartition(" and ")[0], **hollow))
    if coverage := shown.coverage:
        far = [entry.id for entry, is_near in zip(coverage.whole, coverage.is_near, strict=True) if not is_near]
        overlay.marks += [{"kind": "gap", "id": name, "point": scene.point(name)} for name in far]
        overlay.key.append(key_entry("gap", "none of the suite nearby", opacity=0.6))
    return overlay


def compared_guests(scene: Scene) -> Overlay:
    """The compared problems that the atlas lacks, such as ADBench's, as diamonds in the colours of their leads."""
    overlay = Overlay()
    if not (leads := leads_of(scene.view, scene.atlas).get(scene.view.colour)):
        return overlay
    others = [name for name in leads.by_id if name not in scene.atlas.by_id]
    for name in others:
        guest = scene.compared_guests.get(name) or next(iter(members_named(name, scene.atlas)), None)
        if isinstance(guest, Guest) and (position := guest.placement.positions.get(scene.map.name)):
            overlay.marks.append(
                {
                    "kind": "suite",
                    "point": scene.layout.point_of(position),
                    "style": {"fill": LEAD_COLOURS[lead_shade(leads.by_id[name])]},
                    "card": {"name": guest.entry.name, "lines": [lead_words(leads, name)]},
                }
            )
    if others:
        unknown = len(others) - len(overlay.marks)
        remark = f" ({unknown:,} of your own tables show only in a saved page)" if unknown else ""
        overlay.key.append(key_entry("suite", f"compared, and not in the atlas{remark}", fill="muted"))
    return overlay


def every_mark(scene: Scene) -> Iterator[Json]:
    """For a figure that no viewer draws: the problems as marks too, in the light theme, and the lowest first."""
    colours = colouring(scene)
    palette = colours.palettes["light"]
    suite = [*suite_overlay(scene).marks, *compared_guests(scene).marks]
    problems = {}
    for row, entry in enumerate(scene.map.entries):
        shade = colours.shades[row]
        is_dimmed = scene.view.only_mine or not scene.matches[row] or (shade is None and colours.fades)
        kind = "dimmed" if is_dimmed else "missing" if shade is None else "problem"
        problems[entry.id] = {
            "kind": kind,
            "id": entry.id,
            "point": scene.layout.points[row].tolist(),
            "style": {"fill": palette[shade]} if shade is not None and kind == "problem" else {},
            "card": {"name": entry.name, "lines": [colours.hover[row]]},
        }
    yield from (mark for mark in suite if mark["kind"] == "gap")
    yield from sorted(problems.values(), key=lambda mark: mark["kind"])
    yield from (mark for mark in suite if mark["kind"] == "suite")
    for kind, ids in (("near", scene.nearest_ids), ("selected", [*scene.view.select, scene.view.compare])):
        yield from (problems[name] | {"kind": kind} for name in ids if name in problems)
    yield from uploads_and_traces(scene).marks
