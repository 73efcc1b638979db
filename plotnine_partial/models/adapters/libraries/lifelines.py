"""
lifelines' CoxPHFitter. It keeps each row's times and hazard, but not its
covariates, which come from the plot's data. Tested on 0.30.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from lifelines import CoxPHFitter
from plotnine.exceptions import PlotnineError

from ....data.arrays import Floats, Ints, combine_codes, weighted
from ....data.held_design import HeldDesign, terms_of_spec
from ....data.matching import NoMatch, locate
from ....data.refusals import listing
from ....data.table import Table
from ...covariances.classical import Classical
from ...covariances.clustered import Clustered
from ...covariances.named import Named
from ...covariances.robust import Robust
from ...covariances.vcov import Vcov
from ...estimators.cox import FollowUp, Hazard, running_sums
from ..hazards import Hazards
from ..reported import Reported, group_codes

#: Log hazards that are this close are taken to be the same
_ROUNDING = 1e-9
_HAZARD = "log partial hazard"


def read(result: Any, table: Table | None, outer: Mapping[str, Any]) -> Reported:
    _check_usable(result)
    if table is None:
        raise PlotnineError(
            "A lifelines result does not hold its data. Give ggplot() the data that "
            "it was fitted to."
        )
    kept, spec = _kept_columns(result), result.regressors.mappings["beta_"]
    data, held = _fitted_rows(result, kept, table)
    terms = None if isinstance(spec, list) else terms_of_spec(spec, {})
    strata = None
    if names := _strata_names(result):
        strata = combine_codes(group_codes(kept[names]))
    weight = result.weights.to_numpy(float) if result.weights_col else None
    follow_up = FollowUp(
        result.durations.to_numpy(float),
        result.event_observed.to_numpy(bool),
        result.entries.to_numpy(float) if result.entry_col else None,
        strata,
        is_efron=True,
    )
    vcov: Vcov = Classical()
    covariance = result.variance_matrix_.to_numpy(float)
    if result.robust or result.cluster_col:
        clusters = group_codes(result._clusters) if result.cluster_col else []
        vcov = Clustered(clusters) if clusters else Named("robust", Robust("HC0"))
        covariance = _sandwich(result, held.to_numpy(float), strata, clusters)
    return Hazards(
        HeldDesign(held, terms, data, outer),
        Hazard(str(result.duration_col), follow_up.time, weight, dispersion=1.0),
        result.params_.to_numpy(float),
        covariance,
        np.inf,
        vcov,
        sources=[name for name in map(str, kept) if name in data],
        follow_up=follow_up,
        strata_name=":".join(map(str, names)),
    )


def _check_usable(result: Any) -> None:
    if not isinstance(result, CoxPHFitter):
        raise PlotnineError(
            f"model= cannot draw lifelines' {type(result).__name__}. Use its "
            "CoxPHFitter, whose entry_col= also serves covariates that vary in time."
        )
    if not hasattr(result, "params_"):
        raise PlotnineError(
            "model= was given a CoxPHFitter that has not been fitted. Call .fit()."
        )
    if (baseline := result.baseline_estimation_method) != "breslow":
        raise PlotnineError(
            f"A CoxPHFitter with a {baseline} baseline cannot be drawn: it is not "
            "fitted by partial likelihood. Use baseline_estimation_method='breslow'."
        )
    if np.any(result.penalizer):
        raise PlotnineError(
            "A penalized CoxPHFitter cannot be drawn: its coefficients are shrunk, "
            "and so not the slopes of any residuals. Use penalizer=0."
        )
    if result.params_.empty:
        raise PlotnineError("The CoxPHFitter has no covariates to draw. Add one.")


def _strata_names(result: Any) -> list[Any]:
    strata = result.strata
    return [] if strata is None else strata if isinstance(strata, list) else [strata]


def _kept_columns(result: Any) -> pd.DataFrame:
    """
    What the result knows of its rows, in its own order, under the data's names.
    """
    hazards = result._predicted_partial_hazards_
    columns = {
        result.duration_col: result.durations,
        result.event_col: result.event_observed,
        result.weights_col: result.weights,
        result.entry_col: result.entries,
        result.cluster_col: result._clusters,
        **{
            name: hazards.index.get_level_values(name) for name in _strata_names(result)
        },
        _HAZARD: np.log(hazards["P"]),
    }
    return pd.DataFrame(
        {name: np.asarray(c) for name, c in columns.items() if name is not None},
        index=result.durations.index,
    )


def _fitted_rows(
    result: Any, kept: pd.DataFrame, table: Table
) -> tuple[Table, pd.DataFrame]:
    """
    The plot's rows that have the result's times and hazards, and their design.
    """
    spec = result.regressors.mappings["beta_"]
    needed = spec if isinstance(spec, list) else spec.required_variables
    if absent := [n for n in [result.duration_col, *needed] if str(n) not in table]:
        raise _not_reproduced(f"it lacks {listing(absent)}")
    frame = table.mentioned_in([*map(str, needed), *map(str, kept)])
    frames = [frame]
    if frame.index.is_unique and len(kept) < len(frame):
        # A spline may have no value in the rows that the fit did not see.
        frames.insert(0, frame[frame.index.isin(kept.index)])
    for frame in frames:
        try:
            held = _design(result, frame.reset_index(drop=True))
            rows = _matching(result, kept, frame, held)
        except NoMatch as error:
            reason = str(error)
        else:
            return Table(frame.iloc[rows]), held.iloc[rows]
    raise _not_reproduced(reason)


def _design(result: Any, frame: pd.DataFrame) -> pd.DataFrame:
    spec = result.regressors.mappings["beta_"]
    try:
        built = frame if isinstance(spec, list) else spec.get_model_matrix(frame)
        columns = pd.DataFrame(built)[list(map(str, result.params_.index))]
        return columns.astype(float).reindex(frame.index)
    except Exception as error:  # it runs the formula's own code
        raise NoMatch(f"its terms cannot be computed ({error})") from error


def _matching(
    result: Any, kept: pd.DataFrame, frame: pd.DataFrame, held: pd.DataFrame
) -> Ints:
    centred = held.to_numpy() - result._norm_mean.to_numpy()
    known = np.sort(kept[_HAZARD].to_numpy())

    def ranked(hazard: Floats) -> Ints:
        starts = known[np.diff(known, prepend=-np.inf) > 3 * _ROUNDING]
        below, above = np.searchsorted(known, [hazard - _ROUNDING, hazard + _ROUNDING])
        return np.where(below < above, np.searchsorted(starts, hazard + _ROUNDING), -1)

    wanted = kept.rename(columns=str).assign(**{_HAZARD: ranked(kept[_HAZARD])})
    offered = frame.assign(**{_HAZARD: ranked(centred @ result.params_.to_numpy())})
    if (event := str(result.event_col)) in offered:
        offered[event] = offered[event].astype(float) != 0
    return locate(Table(wanted), Table(offered), [n for n in wanted if n in offered])


def _not_reproduced(reason: str) -> PlotnineError:
    return PlotnineError(
        f"The plot's data does not reproduce the lifelines result: {reason}. Give "
        "ggplot() the data that it was fitted to."
    )


def _sandwich(
    result: Any, held: Floats, strata: Ints | None, clusters: list[Ints]
) -> Floats:
    """
    The result keeps only this matrix's diagonal, and takes quadratic time over it.
    Its scores take tied rows in their order, and ignore entry times.
    """
    codes = np.zeros(len(held), np.intp) if strata is None else strata
    x = held - held.mean(axis=0)
    hazard = np.exp(x @ result.params_.to_numpy())[:, None]
    event = result.event_observed.to_numpy(float)[:, None]
    weight = result.weights.to_numpy(float)[:, None]

    def onwards(values: Floats) -> Floats:
        return running_sums(weighted(values, weight)[::-1], codes[::-1])[::-1]

    at_risk = onwards(hazard)
    mean, jump = onwards(hazard * x) / at_risk, event * weight / at_risk
    expected = x * running_sums(jump, codes) - running_sums(jump * mean, codes)
    scores = weight * (event * (x - mean) - hazard * expected)
    if clusters:
        scores = np.column_stack([np.bincount(clusters[0], each) for each in scores.T])
    influence = scores @ result.variance_matrix_.to_numpy(float)
    matrix = influence.T @ influence
    if not np.allclose(np.sqrt(matrix.diagonal()), result.standard_errors_, 1e-6, 0):
        raise PlotnineError(
            "The lifelines result's robust errors cannot be reproduced, and it does "
            "not keep their covariance. Use statsmodels' PHReg with groups=."
        )
    return matrix
