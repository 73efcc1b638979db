"""The parts of the docstrings that several layers share."""

from __future__ import annotations

import inspect
from typing import Any, TypeVar

T = TypeVar("T", bound=type)

SHARED = {
    "layer": """\
mapping : aes, optional
    Aesthetic mappings, added to the plot's own.
data : DataFrame or callable, optional
    The layer's rows, if not all of the plot's.""",
    "model": """\
controls : str or list of str, optional
    The right side of a formula, as in ``"wt + C(cyl) + np.log(disp)"``, or a
    list of column names. A formula is code; a name in a list never is.
absorb : str or list of str, optional
    Fixed effects, as in ``"firm + year"`` or ``"firm + state:year"``.
model : str or fitted result, optional
    In place of those two: a formula, as in ``"y ~ x + z | firm"``, or a result
    from statsmodels, pyfixest, linearmodels, lifelines or DoubleML.
    ``aes(x=)`` picks the term, or ``facet_term()`` shows them all.
family : str or statsmodels family, optional
    Fits a GLM: ``"binomial"``, ``"poisson"``, ``"quasibinomial"``,
    ``"quasipoisson"``, ``"negative_binomial"``, ``"gamma"``,
    ``"inverse_gaussian"`` or ``"gaussian"``.
instruments : str or list of str, optional
    Fits two-stage least squares, with x and any control made from it endogenous.
learner : scikit-learn estimator or pair, optional
    Takes the controls out of y and x by cross-fitting. A pair is for y and for x.
folds : int or str, optional
    The learner's folds: a count (5, seeded, with clusters kept whole) or a column.
offset : str, optional
    A column or expression whose coefficient is fixed at 1.
weight_type : {"precision", "frequency", "sampling"}, optional
    What ``aes(weight=)`` means: inverse variances, counts of identical rows, or
    survey weights. A binomial or Poisson model with classical errors needs it.
vcov : {"iid", "HC0", "HC1", "HC2", "HC3"} or DataFrame, optional
    The covariance behind every band and test. The default is ``"iid"``, or
    ``"HC1"`` under sampling weights. A matrix is labelled by coefficient.
cluster : str or list of str, optional
    One or two columns to cluster the errors by.
fit_by : {"panel", "plot", "group"}, default "panel"
    Which rows share a fit. A fitted result is never refitted.
add_means : bool, default False
    Shift to the variables' own units. The slope is unchanged. A component
    becomes the prediction with the other terms at their means.
collapse : str, optional
    A column whose groups' weighted means are the points. The line and band stay
    those of the rows.
dictionary : dict, optional
    Names for variables and levels in titles, strips, legends and summaries, as in
    ``{"wt": "Weight (1000 lb)"}``.
sample : int, optional
    Draw a seeded sample of this many points in each panel. The fit and the
    other layers still use every row, except for stock layers on a scan.
progress : bool, default True
    Report on fits that take over two seconds, in a terminal or notebook.
na_rm : bool, default False
    Drop incomplete rows without a warning.""",
    "component": """\
center : bool, default False
    Subtract the component's weighted mean, as R's ``termplot`` does.
method : {"linear", "augmented", "ceres"}, default "linear"
    The last two suit models whose other predictors are nonlinear in x. They
    move the points; the line stays the model's own.
scale : {"link", "response"}, default "link"
    The second undoes the link, and a response written as a log or root. It needs
    ``add_means=True`` or ``reference=``.
{holding}""",
    "holding": """\
reference : number, level or dict, optional
    The value of x to measure heights from. Under ``facet_term``, a dict by term.
at : dict, optional
    Values to hold other variables at, as in ``{"age": 50, "sex": ["F", "M"]}``.
    A list gives a curve for each.
slices : int or list of float, optional
    How many quantiles to hold a numeric moderator at, or the values themselves.
    The default is four: 20, 40, 60 and 80%.""",
    "against": """\
against : {"x", "fitted"}, default "x"
    What the x axis shows. For a GLM, ``"fitted"`` is the linear predictor.""",
    "geom": """\
geom : str, default "partial_point"
    Any geom, such as ``"text"`` or ``"rug"``.""",
    "parts": """\
points, line, band, smooth : bool or dict
    ``False`` leaves the part out. A dict restyles it, as in
    ``line={"color": "black"}``, ``band={"fill": "grey", "alpha": 0.3}`` or
    ``smooth={"span": 0.4}``. Aesthetics given to the layer itself style the points.
    Unless they are asked for, styled or mapped, the points are left out where another
    layer draws them, and are bins in a binomial, count or Cox model of over 200 rows.
level : float, default 0.95
    The band's confidence level.
zero_lines : bool or dict, default False
    Mark the level of no effect on each residual axis.""",
    "computed": """\
``after_stat()`` can use ``x``, ``y``, ``row``, ``residual``, ``fitted``,
``weight``, ``hat``, ``cooks_d``, ``student``, ``dfbetas``, ``count``, ``term`` and
``slice``. Each is computed only if it is named. ``aes(weight=)`` gives
regression weights.""",
}


def documented(cls: T) -> T:
    """
    Fill in a docstring's shared parts and its table of aesthetics.
    """
    text = inspect.cleandoc(cls.__doc__ or "")
    for name, part in {
        **SHARED,
        "aesthetics": _table(getattr(cls, "DEFAULT_AES", {})),
    }.items():
        text = text.replace(f"{{{name}}}", part)
    cls.__doc__ = text
    return cls


def _table(defaults: dict[str, Any]) -> str:
    rule = f"{'=' * 12} {'=' * 14}"
    rows = [f"{name:<12} ``{value!r}``" for name, value in sorted(defaults.items())]
    return "\n".join([rule, f"{'Aesthetic':<12} Default", rule, *rows, rule])
