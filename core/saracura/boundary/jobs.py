"""Knowing which of a queue of jobs a worker has reached."""

from typing import TypeVar

from saracura.compute.jobs import Job, report_partial

R = TypeVar("R")


def announce_and_run(job: Job[R]) -> R:
    """Run a job, after reporting None as a partial result to say that it has begun."""
    report_partial(None)
    return job.function(*job.arguments, **job.keywords)
