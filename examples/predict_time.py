#!/usr/bin/env python3
"""Fits models of device time to a dataset, and scores them on kernels that they have not seen.

    oclude batch KERNELS -n 262144,1048576,4194304 --features all -o rows.csv
    examples/predict_time.py rows.csv

No near duplicate of a scored kernel is trained on. Needs pandas and scikit-learn.
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.metrics import r2_score
from sklearn.model_selection import GroupKFold, cross_val_predict

FOLDS = 10
LONG_MS = 0.02


def sound_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """A launch that races or reads unset values may do other work each time that it runs."""
    is_sound = (rows["status"] == "ok") & (rows["device_ms"] > 0)
    is_sound &= rows["races"].isin(["none", "benign"]) & (rows["uninitialised"] != "found")
    return rows[is_sound].reset_index(drop=True)


def feature_sets(rows: pd.DataFrame) -> dict[str, tuple[pd.DataFrame, "pd.Series[Any]"]]:
    """For each model, its features and the quantity that it learns a factor to."""
    numbers = rows.select_dtypes("number").fillna(0)
    items = numbers["work_items"]
    static = numbers.filter(regex=r"^static")
    counts = numbers.loc[:, "flops":"atomicrmw"].div(items, axis=0)
    others = numbers.filter(regex=r"^(aiwc_|grewe_|local_[xyz]|arithmetic|work_items)")
    warps = numbers.filter(regex=r"^warp_").div(items, axis=0).add_suffix(" per item")
    estimate = numbers["estimate_ms"].where(numbers["estimate_ms"] > 0, 1e-8 * items)
    terms = numbers.filter(regex=r"^estimate_").div(estimate, axis=0).add_suffix(" share")
    moved = numbers["global_read_bytes"] + numbers["global_written_bytes"]
    counted = pd.concat([counts, others], axis=1)
    return {
        "work-item count alone": (numbers[["work_items"]], items),
        "static counts and work-items": (pd.concat([static, items], axis=1), items),
        "dynamic counts, Grewe's and AIWC's": (counted, numbers["total"] + moved),
        "those and the warp model's": (
            pd.concat([counted, warps, terms, estimate], axis=1),
            estimate,
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", help="a CSV of oclude batch --features all, from one device")
    rows = sound_rows(pd.read_csv(parser.parse_args().rows))
    groups = rows["family"]
    measured = rows["device_ms"].to_numpy()
    is_long = measured >= LONG_MS
    devices = ", ".join(rows["device"].unique())
    print(f"{devices}: {len(rows)} rows of {rows['hash'].nunique()} kernels")
    print(f"{len(set(groups))} families; {is_long.sum()} launches take 20 µs or more\n")
    print(f"{'':36}{'median error':>13}{'of the long':>13}{'long, in 2x':>13}{'R² of log':>11}")

    def report(name: str, predicted: Any) -> None:
        error = np.abs(predicted / measured - 1)
        near = np.abs(np.log2(predicted / measured))[is_long] <= 1
        print(
            f"{name:36}{np.median(error):13.1%}{np.median(error[is_long]):13.1%}"
            f"{near.mean():13.1%}{r2_score(np.log(measured), np.log(predicted)):11.2f}"
        )

    for name, (features, scale) in feature_sets(rows).items():
        model = ExtraTreesRegressor(300, min_samples_leaf=2, max_features=0.5, random_state=0)
        factors = cross_val_predict(
            model,
            np.log(features.to_numpy() + 1e-6),
            np.log(measured / scale.to_numpy()),
            groups=groups,
            cv=GroupKFold(min(FOLDS, len(set(groups)))),
        )
        report(name, np.exp(factors) * scale.to_numpy())
    report("the warp model, with no learning", scale.to_numpy())


if __name__ == "__main__":
    main()
