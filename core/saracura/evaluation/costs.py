"""Cost-sensitive evaluation: the same predictions, judged by what their mistakes cost."""

from saracura.compute.jobs import Job
from saracura.data import Dataset
from saracura.evaluation.result import Evaluation
from saracura.models.costs import costs_for, parse_costs


def check_costs(costs: str, data: Dataset) -> None:
    """Raise before any training if a cost matrix cannot suit the table's class."""
    # A class of two numbers is predicted as two labels.
    if costs.strip() and not (len(parse_costs(costs)) == 2 and data.class_attribute.name in data.roles.two_valued):
        costs_for(costs, data.class_attribute)


def run_with_costs(job: Job[Evaluation], costs: str) -> Evaluation:
    """Run an evaluation, and judge it by a cost matrix unless that is empty."""
    result = job.function(*job.arguments, **job.keywords)
    return result.with_costs(costs) if costs.strip() else result
