"""A mixture of normal distributions, fitted by scikit-learn with the method of Dempster, Laird and Rubin (1977),
"Maximum likelihood from incomplete data via the EM algorithm"."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from saracura.classifiers.shared.sklearn_support import silence_warnings
from saracura.clusterers.simple_k_means import SimpleKMeans
from saracura.compute.jobs import progress
from saracura.data import Dataset, Kind
from saracura.distance.space import FeatureSpace, sample_rows
from saracura.runtime.arrays import Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Handles, Option
from saracura.schemes.families.clusterer import MAX_CLUSTERS, Clusterer, ClusterModel, renumber_by_first_row
from saracura.text.centres import format_value
from saracura.text.layout import format_table

SAMPLE = 2000
REFILLS = 3
PATIENCE = 2


@stored("gaussian_mixture")
@dataclass(frozen=True, eq=False)
class Mixture:
    """Gaussians with means and variances of (n_clusters, n_coordinates).

    Each variance has 1 added, the min in its units.
    """

    priors: Floats
    means: Floats
    variances: Floats

    def log_joint(self, points: Floats) -> Floats:
        """The log density of each row together with each cluster. A missing value is left out of it."""
        missing, precisions = np.isnan(points), 1 / self.variances
        constants = np.square(self.means) * precisions + np.log(2 * np.pi * self.variances)
        if missing.any():
            points, total = np.where(missing, 0, points), ~missing @ constants.T
        else:
            total = constants.sum(axis=1)
        squares = np.square(points) @ precisions.T - points @ (2 * self.means * precisions).T
        joint: Floats = np.log(self.priors) - (squares + total) / 2
        return joint


@stored("model.em")
@dataclass(frozen=True, eq=False)
class MixtureModel(ClusterModel):
    units: Floats
    """What each coordinate of the space's points was divided by."""
    mixture: Mixture
    log_likelihood: float
    """The log likelihood of all the training rows, in those units."""
    bics: tuple[float, ...] = ()
    """The BIC of 1 cluster, 2 clusters and so on, if the number was chosen by it."""

    def _assign(self, data: Dataset) -> Ints:
        likeliest: Ints = self.mixture.log_joint(_points(self.space, data) / self.units).argmax(axis=1)
        return likeliest

    def notes(self) -> list[str]:
        is_last = self.bics and self.bics[-1] == min(self.bics)
        return (
            [
                Message(
                    "No more than {clusters} clusters were tried, and more might fit better.", clusters=len(self.bics)
                )
            ]
            if is_last
            else []
        )

    @property
    def bic(self) -> float:
        """The information criterion of Schwarz (1978). Lower is better."""
        parameters = self.n_clusters * (2 * len(self.units) + 1) - 1
        return float(parameters * np.log(len(self.assignments)) - 2 * self.log_likelihood)

    def describe(self) -> str:
        space, mixture, owners = self.space, self.mixture, self.space.coordinate_attributes()
        means, deviations = mixture.means * self.units, np.sqrt((mixture.variances - 1).clip(0)) * self.units
        lines = [["Cluster", *map(str, range(self.n_clusters))], ["Share", *(f"{each:.2f}" for each in mixture.priors)]]
        for j, attribute in enumerate(space.header.attributes):
            own, span = means[:, owners == j].T, space.high[j] - space.low[j]
            lines.append([attribute.name, *[""] * self.n_clusters])
            if attribute.is_nominal:
                shares = np.clip(own if len(own) > 1 else [1 - own[0], own[0]], 1e-9, 1)
                pairs = zip(attribute.labels, shares / shares.sum(axis=0), strict=False)
                lines += [[f"  {label}", *(f"{each:.2f}" for each in line)] for label, line in pairs]
            else:
                unit, name = (864e5, "std. dev., days") if attribute.kind is Kind.DATE else (1, "std. dev.")
                lines.append(["  mean", *(format_value(attribute, space.low[j] + each * span) for each in own[0])])
                lines.append(
                    [f"  {name}", *(format_rounded(each * span / unit, 4) for each in deviations[:, owners == j].flat)]
                )
        tried = "".join(f"{count:>8}{bic - min(self.bics):>16.1f}\n" for count, bic in enumerate(self.bics, 1))
        choice = f"Number of clusters chosen by BIC: {self.n_clusters}\n\nClusters  BIC above best\n{tried}\n"
        return f"EM\n\n{choice if tried else ''}{format_table(lines)}\n"


@dataclass(frozen=True)
class EM(Clusterer):
    """Describe the rows as a mixture of bell curves, and find by itself how many there are.

    Within a cluster the attributes are taken to be independent, and each has a spread of its own, so clusters may
    differ in size and width. It starts from the best of several runs of k-means. A row's missing values play no part
    in choosing its cluster.

    It is fitted by scikit-learn, and chooses the number of clusters by the Bayesian information criterion where Weka
    uses cross-validation, so the clusters may differ from Weka's.
    """

    handles = Handles.NUMERIC | Handles.NOMINAL | Handles.MISSING
    weka_fixed = {"-X": "10", "-ll-cv": "1.0E-6", "-ll-iter": "1.0E-6", "-M": "1.0E-6"}  # noqa: RUF012
    weka_ignored = {"-O": False, "-V": False}  # noqa: RUF012

    clusters: Annotated[
        int,
        Option(
            "How many clusters to find. With -1 it chooses.",
            flag="-N",
            low=-1,
            high=MAX_CLUSTERS,
            label="Clusters (-1: it chooses)",
        ),
    ] = -1
    max_clusters: Annotated[
        int,
        Option(
            "The most to try, when it chooses. -1 means 20.",
            flag="-max",
            low=-1,
            high=MAX_CLUSTERS,
            label="Most clusters (-1: 20)",
        ),
    ] = -1
    iterations: Annotated[
        int, Option("Stop after this many rounds.", flag="-I", low=1, limit=2**31 - 1, label="Most iterations")
    ] = 100
    runs: Annotated[
        int, Option("It starts from the best of these.", flag="-K", low=1, limit=1000, label="Runs of k-means")
    ] = 10
    seed: Annotated[int, Option("Decides where k-means starts.", flag="-S")] = 100

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.clusters and self.max_clusters):
            raise SaracuraError(Message("EM cannot find 0 clusters. Give 1 or more, or -1 to let it choose."))

    def _fit(self, data: Dataset, space: FeatureSpace) -> MixtureModel:
        rows = sample_rows(len(data), SAMPLE)
        points, sample = _points(space, data), space.values(data.take(rows))
        units = _units(points[rows], space.coordinate_attributes())
        points = np.ascontiguousarray(points / units)
        starts = space.points(sample) / units

        def fit(count: int) -> MixtureModel:
            progress(Message("Fitting a mixture of {count}", count=count))
            mixture = self._mixture(points, _start(starts, self._best_k_means(space, sample, count)))
            return _model(space, units, mixture, points)

        if self.clusters > 0:
            return fit(self.clusters)
        best = fit(1)
        tried = [best.bic]
        while (
            len(tried) < (self.max_clusters if self.max_clusters > 0 else 20)
            and len(tried) - 1 - np.argmin(tried) < PATIENCE
        ):
            model = fit(len(tried) + 1)
            best = model if model.bic < best.bic else best
            tried.append(model.bic)
        return replace(best, bics=tuple(tried))

    def _best_k_means(self, space: FeatureSpace, values: Floats, count: int) -> Ints:
        schemes = (SimpleKMeans(count, 50, self.seed + run) for run in range(self.runs if count > 1 else 1))
        models = (scheme.fit_values(space, values, np.ones(values.shape[1])) for scheme in schemes)
        return renumber_by_first_row(min(models, key=lambda model: model.squared_error).assignments)

    def _mixture(self, points: Floats, mixture: Mixture) -> Mixture:
        """Fit a mixture. scikit-learn takes no missing values, so they are drawn from the mixture, which is
        fitted again.
        """
        from sklearn.mixture import GaussianMixture

        if len(points) < 2:
            return mixture
        missing, random = np.isnan(points), np.random.default_rng(0)
        for _ in range(REFILLS if missing.any() else 1):
            filled = _draw_missing(points, mixture, random) if missing.any() else points
            library = GaussianMixture(
                len(mixture.priors), covariance_type="diag", reg_covar=1, max_iter=self.iterations
            )
            library.set_params(
                weights_init=mixture.priors, means_init=mixture.means, precisions_init=1 / mixture.variances
            )
            with silence_warnings():
                library.fit(filled)
            mixture = Mixture(library.weights_, library.means_, library.covariances_)
        return mixture


def _points(space: FeatureSpace, data: Dataset) -> Floats:
    values = space.raw(data)
    values[np.isinf(values)] = np.nan
    return space.points(values)


def _units(points: Floats, owners: Ints) -> Floats:
    """The minimum spread that a cluster can have in each coordinate, from the steps between its values.

    With less, a cluster could shrink onto one label or one whole number and seem infinitely likely. These are just wide
    enough that parting the rows by one attribute's labels gains less than it costs.
    """
    steps = [np.diff(np.unique(column[~np.isnan(column)])) for column in points.T]
    units = np.array([max(np.median(each), 1e-5) if len(each) else 1.0 for each in steps])
    units /= np.where(np.bincount(owners)[owners] > 1, 2, np.sqrt(8))
    return units


def _start(points: Floats, assignments: Ints) -> Mixture:
    parts = [points[assignments == k] for k in range(assignments.max() + 1)]
    means, variances = (np.array([measure(part, axis=0) for part in parts]) for measure in (np.mean, np.var))
    return Mixture(np.bincount(assignments) / len(points), means, variances + 1)


def _draw_missing(points: Floats, mixture: Mixture, random: np.random.Generator) -> Floats:
    """The points, with each missing value drawn from a cluster that is itself drawn by its probability for that row."""
    joint = mixture.log_joint(points)
    clusters = (joint + random.gumbel(size=joint.shape)).argmax(axis=1)
    rows, columns = np.nonzero(np.isnan(points))
    filled, cells = points.copy(), (clusters[rows], columns)
    filled[rows, columns] = random.normal(mixture.means[cells], np.sqrt(np.maximum(mixture.variances[cells] - 1, 0)))
    return filled


def _model(space: FeatureSpace, units: Floats, mixture: Mixture, points: Floats) -> MixtureModel:
    joint = mixture.log_joint(points)
    likelihood = float(np.logaddexp.reduce(joint, axis=1).sum())
    # A row is charged for the least spread too, as if it lay that far off.
    likelihood -= float((~np.isnan(points)).sum(axis=0) @ (mixture.priors @ (1 / mixture.variances))) / 2
    return MixtureModel(space, len(mixture.priors), joint.argmax(axis=1), units, mixture, likelihood)
