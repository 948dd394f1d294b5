"""Rumelhart, Hinton and Williams (1986), "Learning representations by back-propagating errors"."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, ClassVar

import numpy as np

from saracura.classifiers.functions.svm.calibration import sigmoid
from saracura.classifiers.shared.encoding import Encoding
from saracura.classifiers.shared.sklearn_support import (
    min_and_range,
    pad_empty_matrix,
    silence_warnings,
    softmax,
    to_sklearn_seed,
    training_rows,
)
from saracura.compute.blas import one_blas_thread
from saracura.data import Dataset
from saracura.runtime.arrays import Array, Floats, Ints
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message
from saracura.runtime.numbers import format_rounded
from saracura.runtime.stored import stored
from saracura.schemes import Classifier, Handles, Model, Option

MAX_NODES = 10_000
MAX_WEIGHTS = 50_000_000
MAX_PRINTED_WEIGHTS = 20_000
STEPS_PER_EPOCH = 4
MAX_BATCH = 200
MAX_HALVINGS = 12


@dataclass(frozen=True)
class MultilayerPerceptron(Classifier):
    """A neural network: layers of small weighted sums that together can draw boundaries, or curves, of any shape.

    Missing values are filled in, labels become zeros and ones, and every attribute is scaled from −1 to 1. Training
    ends early when the error has stopped falling. A network may have up to 50 million weights.

    It is trained by scikit-learn, on small batches of rows rather than one row at a time, so its numbers are not
    Weka's.
    """

    group = "functions"
    handles = Handles.ANY_INPUT | Handles.FINITE_ONLY | Handles.ANY_CLASS
    weka_fixed: ClassVar = {"-V": "0"}
    weka_ignored: ClassVar = {"-E": True}

    learning_rate: Annotated[float, Option("How far each step moves the weights.", "-L", low=1e-9, high=1)] = 0.3
    momentum: Annotated[float, Option("How much of a step carries on into the next.", "-M", low=0, high=0.999)] = 0.2
    passes: Annotated[int, Option("The most times to go through the rows.", flag="-N", low=1, high=1e9)] = 500
    seed: Annotated[int, Option("Decides the first weights and the order of the rows.", flag="-S")] = 0
    hidden_layers: Annotated[
        str,
        Option(
            "The number of nodes in each hidden layer, such as 8,4; 0 is no layer. In place of a number, i is that of "
            "the inputs, o that of the outputs, t both together, and a half of that.",
            flag="-H",
        ),
    ] = "a"

    def __post_init__(self) -> None:
        super().__post_init__()
        self._sizes(1, 1)

    def _sizes(self, inputs: int, outputs: int) -> tuple[int, ...]:
        named = {"i": inputs, "o": outputs, "t": inputs + outputs, "a": (inputs + outputs) // 2}
        words = self.hidden_layers.lower().replace(",", " ").split()
        if not all(word in named or (word.isdecimal() and float(word) <= MAX_NODES) for word in words):
            raise SaracuraError(
                Message(
                    "Hidden layers (-H) must be numbers up to {limit:,} or the letters a, i, o and t, with commas "
                    "between them, not '{hidden_layers}'.",
                    limit=MAX_NODES,
                    hidden_layers=self.hidden_layers,
                )
            )
        return tuple(filter(None, (named[word] if word in named else int(word) for word in words)))

    def _fit(self, data: Dataset) -> Model:
        encoding, x, y, weights = training_rows(data, "normalize")
        classes = len(data.class_attribute.labels)
        labels, (low, unit) = (np.unique(y), (0.0, 1.0)) if classes else (np.zeros(0, np.int32), min_and_range(y))
        if len(labels) == 1:
            return NetworkModel(data.header, encoding, (), (), labels, low, unit)
        network = self._train(_inputs(x), y if classes else 2 * (y - low) / unit - 1, weights, classes)
        return NetworkModel(data.header, encoding, tuple(network.coefs_), tuple(network.intercepts_), labels, low, unit)

    def _train(self, x: Floats, y: Array, weights: Floats, classes: int) -> Any:
        from sklearn.neural_network import MLPClassifier, MLPRegressor

        def check_weights(*_: object) -> None:
            # The library would go through all its passes with weights that have overflowed, and only then say so.
            if not all(np.isfinite(layer).all() for layer in getattr(network, "coefs_", ())):
                raise ValueError

        sizes = self._sizes(x.shape[1], classes or 1)
        if (count := sum(a * b for a, b in pairwise((x.shape[1], *sizes, classes or 1)))) > MAX_WEIGHTS:
            raise SaracuraError(
                Message(
                    "The network would have {count:,} weights, and the limit is {limit:,}. Ask for fewer nodes in "
                    "the hidden layers (-H), or remove attributes.",
                    count=count,
                    limit=MAX_WEIGHTS,
                )
            )
        network = (MLPClassifier if classes else MLPRegressor)(
            hidden_layer_sizes=sizes,
            activation="tanh",
            solver="sgd",
            momentum=self.momentum,
            max_iter=self.passes,
            batch_size=min(MAX_BATCH, -(-len(x) // STEPS_PER_EPOCH)),
            tol=1e-4 if classes else 1e-6,
            n_iter_no_change=50,
            random_state=to_sklearn_seed(self.seed),
        )
        # Steps that are too long make the error grow. As in Weka, training then starts again with shorter ones.
        for halvings in range(MAX_HALVINGS):
            try:
                with (
                    silence_warnings(),
                    one_blas_thread(),
                    np.errstate(over="call", invalid="call", call=check_weights),
                ):
                    network.set_params(learning_rate_init=self.learning_rate / 2**halvings).fit(x, y, weights)
            except ValueError:
                continue
            if network.loss_ <= 2 * network.loss_curve_[0]:
                return network
        raise SaracuraError(Message("MultilayerPerceptron's weights would not settle. Try a lower learning rate."))


def _inputs(x: Floats) -> Floats:
    return np.ascontiguousarray(2 * pad_empty_matrix(x) - 1)


@stored("model.multilayer_perceptron")
@dataclass(frozen=True, eq=False)
class NetworkModel(Model):
    encoding: Encoding
    layers: tuple[Floats, ...]
    """Each layer's weights, as (n_inputs, n_nodes). With one class there are no layers."""
    biases: tuple[Floats, ...]
    labels: Ints
    """The classes that had training rows. Two of them share one output, that of the second."""
    low: float
    unit: float

    def scores(self, data: Dataset) -> Floats:
        sums = _inputs(self.encoding.transform(data))
        for depth, (layer, thresholds) in enumerate(zip(self.layers, self.biases, strict=True)):
            sums = (np.tanh(sums) if depth else sums) @ layer + thresholds
        if not self.class_attribute.is_nominal:
            return self.low + self.unit * (sums + 1) / 2
        scores = np.zeros((len(data), len(self.class_attribute.labels)))
        if len(self.labels) == 1:
            scores[:, self.labels] = 1
        else:
            scores[:, self.labels] = sigmoid(sums * [-1, 1]) if len(self.labels) == 2 else softmax(sums)
        return scores

    def describe(self) -> str:
        target = self.class_attribute
        outputs = [target.labels[k] for k in self.labels[len(self.labels) == 2 :]] or [target.name]
        if not self.layers:
            return f"MultilayerPerceptron\n\nEvery training row is of the class {outputs[0]}.\n"
        sizes = [len(self.encoding.names), *map(len, self.biases)]
        lines = ["MultilayerPerceptron", "", f"Nodes in each layer: {', '.join(map(str, sizes))}", ""]
        if sum(layer.size for layer in self.layers) > MAX_PRINTED_WEIGHTS:
            return "\n".join([*lines, "[too many weights to list]"])
        sources = list(self.encoding.names)
        for depth, (layer, thresholds) in enumerate(zip(self.layers, self.biases, strict=True), 1):
            hidden = [f"Node {depth}.{node + 1}" for node in range(len(thresholds))]
            names = hidden if depth < len(self.layers) else [f"Output {name}" for name in outputs]
            for name, weights, threshold in zip(names, layer.T.tolist(), thresholds.tolist(), strict=True):
                terms = [("Threshold", threshold), *zip(sources, weights, strict=False)]
                lines += [name, *(f"  {format_rounded(weight, 4):>10}  {source}" for source, weight in terms)]
            sources = names
        return "\n".join(lines) + "\n"
