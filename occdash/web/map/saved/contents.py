"""What of a scene may leave with the file: what is drawn, and nothing else."""

from dataclasses import replace

from occdash.atlas.suites.suite import Suite
from occdash.jobs.state import JobState
from occdash.web.map.scene import Scene
from occdash.web.server.workspace import UploadView


def only_drawn(scene: Scene) -> Scene:
    """An upload's id opens it on its server, so it gets another here. Its portrait stays only if that is shared."""
    traces = {name: running for name, running in scene.traces.items() if scene.path(name)}
    traced = {name.rpartition(":")[0] for name in traces}
    shown = {upload.id for upload in scene.uploads.values() if scene.point(upload.id) or _is_tabled(scene, upload)}
    kept = [upload for upload in scene.uploads.values() if upload.id in shown | traced]
    aliases = {upload.id: f"table-{number}" for number, upload in enumerate(kept, 1)}
    uploads = {
        aliases[upload.id]: UploadView(
            aliases[upload.id],
            upload.name,
            JobState("", "done"),
            placement=upload.placement if upload.id in shown else None,
            provisional=upload.provisional,
            target_names=upload.target_names,
            outlier_names=upload.outlier_names,
            advice=upload.advice and replace(upload.advice, warnings=()),  # Those may name columns.
            settings={"start": upload.settings.get("start")},
            portrait=upload.portrait if upload.portrait_shared else None,
            portrait_shared=upload.portrait_shared,
        )
        for upload in kept
    }

    def renamed(trace: str) -> str:
        subject, _, vary = trace.rpartition(":")
        return f"{aliases.get(subject, subject)}:{vary}"

    view = scene.view
    select = tuple(aliases.get(name, name) for name in view.select if scene.point(name) or name in traced)
    comparing = len(select) == len(view.select) == 1 and scene.point(view.compare)
    view = replace(
        view,
        uploads=tuple(uploads),
        traces=tuple(map(renamed, traces)),
        select=select,
        compare=aliases.get(view.compare, view.compare) if comparing else "",
        panel=view.panel if view.panel != "suites" or scene.suite else "details",
        table=False,
        sort=(),
        tour=0,
    )
    traces = {renamed(name): running for name, running in traces.items()}
    return replace(scene, view=view, uploads=uploads, traces=traces, live=False)


def _is_tabled(scene: Scene, upload: UploadView) -> bool:
    """Whether the panel shows it in the table of which uploads are alike."""
    view = scene.view
    is_open = len(scene.uploads) > 1 and view.panel == "details" and not (view.select or view.region)
    return is_open and upload.placement is not None and not upload.provisional


def without_own_portraits(suite: Suite) -> Suite:
    own = {name for name, guest in suite.guests.items() if guest.folder}
    return replace(suite, entries=tuple(replace(one, portrait=None) if one.id in own else one for one in suite.entries))
