"""The questions that are asked of a row, one file each. To add one, subclass `Check` and list it here."""

from occdash.checks.check import Check
from occdash.checks.series.drift import Drift
from occdash.checks.series.expected import Departure, Miss
from occdash.checks.series.noise import Noise
from occdash.checks.series.shape import Shape
from occdash.checks.series.shift import Shift
from occdash.checks.series.stuck import Stuck
from occdash.checks.table.all_round import AllRound
from occdash.checks.table.blank import Blank
from occdash.checks.table.dependency import Dependency
from occdash.checks.table.extreme import Extreme
from occdash.checks.table.far_date import FarDate
from occdash.checks.table.formula import Formula
from occdash.checks.table.order import Order
from occdash.checks.table.rare import Rare
from occdash.checks.table.relation import Relation
from occdash.checks.table.twin import Twin
from occdash.checks.table.value import Value

CHECKS: tuple[type[Check], ...] = (
    AllRound,
    Value,
    Extreme,
    Blank,
    Rare,
    Formula,
    Relation,
    Dependency,
    Order,
    FarDate,
    Twin,
    Miss,
    Departure,
    Drift,
    Shift,
    Noise,
    Shape,
    Stuck,
)

# Raise it when a change to a check moves any score: saved models and uploads are then judged again as they open.
REVISION = 8
