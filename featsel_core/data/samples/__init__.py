"""Tables to try things on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from featsel_core.data.dataset import Dataset


@dataclass(frozen=True)
class Sample:
    title: str
    about: str
    frame: Callable[[], pd.DataFrame]
    target: str
    options: Mapping[str, Any] = field(default_factory=dict)  # for Dataset

    def dataset(self) -> Dataset:
        return Dataset(self.frame(), self.target, **self.options)


def _packaged(name: str) -> Callable[[], pd.DataFrame]:
    return lambda: pd.read_csv(Path(__file__).with_name(name))


def _subscribers(rows: int = 1000) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    contract = rng.choice(["Monthly", "One year", "Two years"], rows, p=[0.5, 0.3, 0.2])
    months = rng.integers(1, 73, rows)
    fee = rng.normal(60, 18, rows).clip(15).round(2)
    calls = rng.poisson(1.5, rows)
    answered = rng.random(rows) < 0.7
    logit = 1.6 * (contract == "Monthly") - 0.9 * (contract == "Two years") - 0.035 * months
    logit += 0.035 * (fee - 60) + 0.5 * calls + 1.2 * ~answered - 1.6
    return pd.DataFrame(
        {
            "Customer ID": [f"C{number:04d}" for number in rng.permutation(rows)],
            "Contract": contract,
            "Months with us": months,
            "Monthly fee": fee,
            "Yearly spend": (12 * fee + rng.normal(0, 130, rows)).clip(100).round(),
            "Support calls": calls,
            "Survey score": np.where(answered, rng.integers(1, 11, rows), np.nan),
            "Age": np.where(rng.random(rows) < 0.9, rng.integers(18, 81, rows), np.nan),
            "Region": rng.choice(["North", "South", "East", "West", "Central"], rows),
            "Payment": rng.choice(np.array(["Card", "Transfer", "Invoice", None]), rows),
            "Data used (GB)": rng.lognormal(2, 0.7, rows).round(1),
            "Left": np.where(rng.random(rows) < 1 / (1 + np.exp(-logit)), "Yes", "No"),
        }
    )


SAMPLES: dict[str, Sample] = {
    "subscribers": Sample(
        "Subscribers",
        "Made-up customers, with categories and gaps. Leaving depends on the contract, the months, "
        "the fee, support calls and whether the survey was answered, and on nothing else.",
        _subscribers,
        "Left",
    ),
    "iris": Sample(
        "Iris",
        "Four measurements of 150 flowers of three species (Fisher, 1936).",
        _packaged("iris.csv"),
        "species",
    ),
    "diabetes": Sample(
        "Diabetes",
        "Ten measurements of 442 patients and how their disease progressed in a year "
        "(Efron, Hastie, Johnstone and Tibshirani, 2004).",
        _packaged("diabetes.csv"),
        "progression",
    ),
    "breast_cancer": Sample(
        "Breast cancer",
        "Thirty closely related measurements of cell nuclei from 569 tumours "
        "(Wolberg, Street and Mangasarian, 1995).",
        _packaged("breast_cancer.csv"),
        "diagnosis",
    ),
    "boston": Sample(
        "Boston housing",
        "House prices in 506 districts, with five fixed folds (Harrison and Rubinfeld, 1978, by "
        "way of R's MASS). Its column “black” encodes a racist assumption of the original study: "
        "use the table to learn the methods, not to learn about housing.",
        _packaged("boston_folds.csv"),
        "medv",
        {"folds": "fold"},
    ),
    "fifteen_rows": Sample(
        "Fifteen rows",
        "Small enough to check a tree or a chi-square test by hand.",
        _packaged("fifteen_rows.csv"),
        "y",
    ),
}
