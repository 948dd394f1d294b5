"""Knowing which of a queue of jobs a worker has reached."""

from typing import TypeVar

from saracura.compute.jobs import Job, hand_over

R = TypeVar("R")


def announced(job: Job[R]) -> R:
    """Run a job, after handing over None to say that it has begun."""
    hand_over(None)
    return job.function(*job.arguments, **job.keywords)
