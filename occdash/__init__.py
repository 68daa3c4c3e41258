"""A map of one-class datasets: browse it, see where your table lands, find its suspect rows, and keep the model.

The names here, and `occdash.detectors.make`, are the public interface. They are imported on first use, because
every command and every worker process passes through this file.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from occdash import detectors
from occdash.errors import InputError

if TYPE_CHECKING:
    from occdash.advice.evidence import Evidence
    from occdash.advice.results import Advice
    from occdash.api.building import build
    from occdash.api.comparing import Compared, compare
    from occdash.api.estimator import OutlierFlagger
    from occdash.api.evaluating import evaluate
    from occdash.api.exporting import Export, export
    from occdash.api.finding import find
    from occdash.api.placed import Placed
    from occdash.api.placing import place
    from occdash.api.portfolios import portfolio
    from occdash.api.scoring import fit, score, score_file
    from occdash.api.suites import Covered, cover, load_problem, pick
    from occdash.api.tracing import trace
    from occdash.api.upgrading import upgrade
    from occdash.atlas.atlas import Atlas
    from occdash.atlas.files import load_atlas
    from occdash.atlas.portfolio import Portfolio
    from occdash.atlas.suites.suite import Suite
    from occdash.atlas.summary import leaderboard
    from occdash.atlas.trace import Trace
    from occdash.scoring.finding.review import Review
    from occdash.scoring.models.model import Model, load_model
    from occdash.scoring.scores import Scores
    from occdash.tables.reading import read_table
    from occdash.tables.table import ReadOptions
    from occdash.web.map.saved.showing import Shown, show
    from occdash.web.serving import serve

__all__ = [
    "Advice",
    "Atlas",
    "Compared",
    "Covered",
    "Evidence",
    "Export",
    "InputError",
    "Model",
    "OutlierFlagger",
    "Placed",
    "Portfolio",
    "ReadOptions",
    "Review",
    "Scores",
    "Shown",
    "Suite",
    "Trace",
    "build",
    "compare",
    "cover",
    "detectors",
    "evaluate",
    "export",
    "find",
    "fit",
    "leaderboard",
    "load_atlas",
    "load_model",
    "load_problem",
    "pick",
    "place",
    "portfolio",
    "read_table",
    "score",
    "score_file",
    "serve",
    "show",
    "trace",
    "upgrade",
]

_MODULES = {
    "Advice": "advice.results",
    "Atlas": "atlas.atlas",
    "Compared": "api.comparing",
    "Covered": "api.suites",
    "Evidence": "advice.evidence",
    "Export": "api.exporting",
    "Model": "scoring.models.model",
    "OutlierFlagger": "api.estimator",
    "Placed": "api.placed",
    "Portfolio": "atlas.portfolio",
    "ReadOptions": "tables.table",
    "Review": "scoring.finding.review",
    "Scores": "scoring.scores",
    "Shown": "web.map.saved.showing",
    "Suite": "atlas.suites.suite",
    "Trace": "atlas.trace",
    "build": "api.building",
    "compare": "api.comparing",
    "cover": "api.suites",
    "evaluate": "api.evaluating",
    "export": "api.exporting",
    "find": "api.finding",
    "fit": "api.scoring",
    "leaderboard": "atlas.summary",
    "load_atlas": "atlas.files",
    "load_model": "scoring.models.model",
    "load_problem": "api.suites",
    "pick": "api.suites",
    "place": "api.placing",
    "portfolio": "api.portfolios",
    "read_table": "tables.reading",
    "score": "api.scoring",
    "score_file": "api.scoring",
    "serve": "web.serving",
    "show": "web.map.saved.showing",
    "trace": "api.tracing",
    "upgrade": "api.upgrading",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'occdash' has no attribute {name!r}")
    return getattr(import_module(f"occdash.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
