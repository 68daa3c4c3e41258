"""The questions that are asked of a row, one file each. To add one, subclass `Check` and list it here."""

from occdash.checks.base import Check
from occdash.checks.blank import Blank
from occdash.checks.dependency import Dependency
from occdash.checks.extreme import Extreme
from occdash.checks.formula import Formula
from occdash.checks.jump import Jump
from occdash.checks.noise import Noise
from occdash.checks.order import Order
from occdash.checks.rare import Rare
from occdash.checks.relation import Relation
from occdash.checks.shape import Shape
from occdash.checks.shift import Shift
from occdash.checks.stuck import Stuck
from occdash.checks.value import Value

# Beside these, a scorer always has the all-round check.
CHECKS: tuple[type[Check], ...] = (
    Value,
    Extreme,
    Blank,
    Rare,
    Formula,
    Relation,
    Dependency,
    Order,
    Shift,
    Noise,
    Jump,
    Shape,
    Stuck,
)
REVISION = 1  # raise it when a change moves any score: saved models are then calibrated again as they open
