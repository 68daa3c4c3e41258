from occdash.model.inputs import ColumnOptions as ColumnOptions
from occdash.model.inputs import to_choices as to_choices
from occdash.model.inputs import to_prepared as to_prepared
