"""Saracura's classifiers and clusterers as scikit-learn estimators."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, ClusterMixin, RegressorMixin
from sklearn.utils import check_consistent_length, get_tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from saracura.data import Attribute, Dataset
from saracura.data.dataset import is_frame
from saracura.data.tabulate import distinct_names
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.schemes import Classifier, Handles, Scheme
from saracura.schemes.families.clusterer import Clusterer

_PREFIX = "scheme__"


def as_sklearn(scheme: Scheme | str, regression: bool = False) -> "SchemeEstimator":
    """A classifier or clusterer as a scikit-learn estimator, whose parameters are `scheme__` and an option's keyword.

    A scheme that can predict both labels and numbers predicts labels, unless `regression` is set.
    """
    scheme = Scheme.of(scheme)
    if isinstance(scheme, Clusterer):
        return SchemeClusterer(scheme)
    if not isinstance(scheme, Classifier):
        raise SaracuraError(
            Message("Only classifiers and clusterers can be estimators, and {scheme} is neither.", scheme=scheme.name)
        )
    is_regressor = regression or Handles.NOMINAL_CLASS not in scheme.handles
    return SchemeRegressor(scheme) if is_regressor else SchemeClassifier(scheme)


class SchemeEstimator(BaseEstimator):  # type: ignore[misc]
    """An estimator whose one parameter is a scheme. After `fit`, `model_` is Saracura's own model."""

    model_: Any

    def __init__(self, scheme: Any) -> None:
        self.scheme = scheme

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        fields = self.scheme.fields() if deep and isinstance(self.scheme, Scheme) else ()
        return {"scheme": self.scheme, **{_PREFIX + field.name: getattr(self.scheme, field.name) for field in fields}}

    def set_params(self, **params: Any) -> Self:
        # A scheme never changes, so its options are set on a copy.
        self.scheme = params.pop("scheme", self.scheme)
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"Invalid parameter {min(unknown)!r}. Valid parameters are {list(self.get_params())}.")
        if params:
            self.scheme = replace(self.scheme, **{key.removeprefix(_PREFIX): value for key, value in params.items()})
        return self

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = isinstance(self.scheme, Scheme) and Handles.MISSING in self.scheme.handles
        return tags

    def _as_dataset(self, X: Any, reset: bool) -> Dataset:
        """The features as a table with no class. A data frame keeps its labels and dates."""
        if not reset:
            check_is_fitted(self)
        if is_frame(X):
            validate_data(self, X, reset=reset, skip_check_array=True)
            data = Dataset.from_frame(X)
        else:
            finite = "allow-nan" if get_tags(self).input_tags.allow_nan else True
            data = Dataset.from_numpy(validate_data(self, X, reset=reset, accept_sparse=True, ensure_all_finite=finite))
        if reset:
            self.attribute_names_ = [attribute.name for attribute in data.attributes]
        # In scikit-learn, columns go by position, so an array may follow a frame.
        named = (replace(each, name=name) for each, name in zip(data.attributes, self.attribute_names_, strict=True))
        return data.with_columns(zip(named, data.stored, strict=True), class_index=None)

    def _fit_model(self, data: Dataset, attribute: Attribute, target: Array) -> None:
        check_consistent_length(data.weights, target)
        attribute = replace(attribute, name=distinct_names([*data.positions, attribute.name])[-1])
        labelled = data.insert_column(len(data.attributes), attribute, target.copy()).with_class(-1)
        self.model_ = Classifier.of(self.scheme).fit(labelled)


class SchemeClassifier(ClassifierMixin, SchemeEstimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        y = validate_data(self, y=y)
        check_classification_targets(y)
        self.classes_, target = np.unique(y, return_inverse=True)
        self.class_prior_ = np.bincount(target) / len(target)
        self._fit_model(self._as_dataset(X, reset=True), Attribute.nominal("class", map(str, self.classes_)), target)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability. A row that the model leaves unclassified gets the classes' shares in training."""
        rows = self._as_dataset(X, reset=False)
        scores = self.model_.predict(rows).scores
        return np.where(scores.any(axis=1, keepdims=True), scores, self.class_prior_)

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])


class SchemeRegressor(RegressorMixin, SchemeEstimator):  # type: ignore[misc]
    def fit(self, X: Any, y: Any) -> Self:
        y = validate_data(self, y=y, y_numeric=True)
        self._fit_model(self._as_dataset(X, reset=True), Attribute("class"), y)
        return self

    def predict(self, X: Any) -> Floats:
        rows = self._as_dataset(X, reset=False)
        return np.asarray(self.model_.predict(rows).scores[:, 0])


class SchemeClusterer(ClusterMixin, SchemeEstimator):  # type: ignore[misc]
    def fit(self, X: Any, y: None = None) -> Self:
        self.model_ = Clusterer.of(self.scheme).fit(self._as_dataset(X, reset=True))
        self.labels_ = self.model_.assignments
        return self

    def predict(self, X: Any) -> Ints:
        rows = self._as_dataset(X, reset=False)
        return np.asarray(self.model_.assign(rows))
