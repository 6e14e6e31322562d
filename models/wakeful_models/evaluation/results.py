"""The records of an evaluation. Importing them loads neither SciPy nor scikit-learn."""

from pydantic import BaseModel


class Estimate(BaseModel):
    value: float
    low: float
    high: float


class Row(BaseModel):
    group: str
    system: str
    count: int
    metrics: dict[str, Estimate]


class Report(BaseModel):
    task: str
    bundle: str
    notes: list[str]
    rows: list[Row]
