"""Time Saracura beside its peers, check that the answers agree, and print a Markdown table."""

import argparse
import math
import numbers
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Case, Timed, duration, measure, megabytes, peak_memory
from saracura.compute.jit import compiling


def main() -> None:
    topics = [each.name for each in pkgutil.iter_modules([str(Path(__file__).parent)])]
    topics = [name for name in topics if name not in ("__main__", "harness", "growth", "shapes")]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"any of {', '.join(topics)} (default: all)")
    parser.add_argument("--size", choices=["small", "large"], help="only this size (default: both)")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the jobs with this in their name")
    parser.add_argument("--no-peers", action="store_true", help="time Saracura alone")
    args = parser.parse_args()
    print("| Job | Saracura | Memory | Peers | Against the fastest | Goal | Answers |\n|---|---|---|---|---|---|---|")
    for topic in args.topics or topics:
        for size in [args.size] if args.size else ["small", "large"]:
            for case in import_module(f"benchmarks.{topic}").cases(size == "large"):
                if args.only.lower() in case.name.lower():
                    print(line(case, args.no_peers), flush=True)


def line(case: Case, alone: bool) -> str:
    # A program that has been working for a while has loaded its kernels.
    with compiling(True):
        ours = measure(case.ours)
        # In a run of its own, since watching the memory slows the work.
        with peak_memory() as peak:
            if ours.seconds > 0.02:
                case.ours()
    peers = {} if alone else {name: measure(runner) for name, runner in case.peers.items()}
    times = ", ".join(f"{name} {duration(peer.seconds)}" for name, peer in peers.items())
    ratio = f"{min(peer.seconds for peer in peers.values()) / ours.seconds:.1f}x" if peers else ""
    cells = case.name, duration(ours.seconds), megabytes(peak()), times, ratio, case.goal, verdict(case, ours, peers)
    return f"| {' | '.join(cells)} |"


def verdict(case: Case, ours: Timed, peers: dict[str, Timed]) -> str:
    answers = {name: peer.answer for name, peer in peers.items() if peer.answer is not None}
    for name, answer in answers.items():
        if isinstance(answer, numbers.Real) and isinstance(ours.answer, numbers.Real):
            same = math.isclose(answer, ours.answer, rel_tol=case.tolerance or 1e-9)
        else:
            same = answer == ours.answer
        if not same:
            return f"DIFFER: {ours.answer} against {answer} from {name}"
    return f"as {', '.join(answers)}" if answers else ""


main()
