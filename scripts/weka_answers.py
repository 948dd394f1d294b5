"""Ask Weka again for the answers that the tests keep: python scripts/weka_answers.py --jar weka.jar [FILE ...]

Each stored answer holds its own question. The script puts those to Weka, which it runs as a black box, and lists the
answers that differ; --write replaces them. To add a case, add a line with the question alone and run with --write.
Saracura only makes the tables: every answer comes from Weka. It needs a JDK, 17 or later.
"""

import argparse
import json
import math
import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

SCRIPTS = Path(__file__).resolve().parent
TESTS = SCRIPTS.parent / "tests"
sys.path.insert(0, str(TESTS))

import weka_tables  # noqa: E402
from saracura_data import SAMPLES  # noqa: E402
from support import random_table  # noqa: E402

# Weka needs the full name of a scheme that stands in another's options.
PACKAGES = {
    "associations": "Apriori FPGrowth",
    "attributeSelection": "BestFirst GreedyStepwise Ranker PrincipalComponents CfsSubsetEval WrapperSubsetEval "
    "CorrelationAttributeEval GainRatioAttributeEval InfoGainAttributeEval ReliefFAttributeEval",
    "classifiers.bayes": "NaiveBayes",
    "classifiers.functions": "LinearRegression Logistic SMO SMOreg",
    "classifiers.functions.supportVector": "NormalizedPolyKernel PolyKernel Puk RBFKernel RegSMOImproved",
    "classifiers.lazy": "IBk",
    "classifiers.meta": "AdaBoostM1 Bagging CostSensitiveClassifier CVParameterSelection FilteredClassifier Vote",
    "classifiers.rules": "OneR PART Prism ZeroR",
    "classifiers.trees": "DecisionStump Id3 J48 RandomForest RandomTree REPTree",
    "clusterers": "SimpleKMeans",
}
FULL_NAMES = {name: f"weka.{package}.{name}" for package, names in PACKAGES.items() for name in names.split()}
# Numbers that agree this closely are left as they are stored.
TOLERANCE = 1e-11


class NoAnswer(Exception):
    """Weka refused a question, or the jar that it needs was not given."""


class Weka:
    """Weka's processes, one for each jar, and the files that they read."""

    def __init__(self, jar, old_jar, stack):
        self.jar, self.old_jar, self.stack, self.processes = jar, old_jar, stack, {}
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))

    def start(self, jar):
        # Weka 3.9 takes its matrix library, and Debian's 3.6 its parser, from the jars beside its own.
        beside = [Path(jar).with_name(f"{name}.jar") for name in ("mtj", "core", "arpack_combined", "cup")]
        command = [
            "java",
            "-Dfile.encoding=UTF-8",
            "-Duser.timezone=UTC",
            "-Duser.language=en",
            "-Duser.country=US",
            f"-Djava.util.logging.config.file={os.devnull}",
            "-Dweka.packageManager.offline=true",
            "-Dweka.packageManager.loadPackages=false",
            "--add-opens=java.base/java.lang=ALL-UNNAMED",
            "--class-path",
            os.pathsep.join([jar, *(str(each) for each in beside if each.exists())]),
            str(SCRIPTS / "WekaAnswers.java"),
        ]
        log = self.stack.enter_context((self.folder / "log").open("a"))
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": log}
        environment = os.environ | {"WEKA_HOME": str(self.folder)}
        return self.stack.enter_context(subprocess.Popen(command, encoding="utf-8", env=environment, **pipes))

    def ask(self, *words, old=False):
        if not (jar := self.old_jar if old else self.jar):
            raise NoAnswer("needs --old-jar")
        process = self.processes[jar] = self.processes.get(jar) or self.start(jar)
        print(*words, sep="\t", file=process.stdin, flush=True)
        if not (line := process.stdout.readline()):
            sys.exit(f"Weka stopped:\n{(self.folder / 'log').read_text()[-2000:]}")
        return json.loads(line)

    def run(self, job, data, scheme, *more):
        """The answer for a scheme on a sample's name, a file, a Dataset or None."""
        old = bool(re.search(r"\b(Id3|Prism)\b", scheme))
        answer = self.ask(job, self.path_of(data), in_full(scheme), *more, old=old)
        if "refused" in answer:
            raise NoAnswer(answer["refused"])
        return answer

    def path_of(self, data):
        if isinstance(data, str):
            return SAMPLES[data.removesuffix(".arff")].path
        if data is None or isinstance(data, Path):
            return data
        (path := self.folder / "table.arff").write_text(as_arff(data), "utf-8")
        return path


def in_full(scheme):
    return re.sub(r"(?<![\w.])[A-Z]\w+", lambda word: FULL_NAMES.get(word[0], word[0]), scheme)


def as_arff(data):
    """Numeric and nominal attributes with every digit, written here so that no fault of our writer reaches Weka."""
    lines = ["@relation generated"]
    for each in data.attributes:
        lines.append(f"@attribute '{each.name}' " + (f"{{{','.join(each.labels)}}}" if each.is_nominal else "numeric"))
    columns = [
        [
            "?" if math.isnan(x) else each.labels[int(x)] if each.is_nominal else repr(x)
            for x in data.numbers(j).tolist()
        ]
        for j, each in enumerate(data.attributes)
    ]
    weights = [f",{{{weight!r}}}" * (weight != 1) for weight in data.weights.tolist()]
    rows = (",".join(cells) + weight for *cells, weight in zip(*columns, weights, strict=True))
    return "\n".join([*lines, "@data", *rows, ""])


def rounded(value, spec):
    if isinstance(value, list):
        return [rounded(each, spec) for each in value]
    return float(format(value, spec)) if isinstance(value, float) else value


def pick(answer, *names):
    return {name: answer[name] for name in names if name in answer}


def without(answer, *names):
    return {name: value for name, value in answer.items() if name not in names}


# For each file of JSON lines, a function from a stored line to Weka's answer


def ask_reference(weka, line):
    more = ()
    if line["job"] == "classify":
        mode, _, name = line["test"].partition(":")
        more = f"test:{weka.path_of(name)}" if mode == "test" else line["test"], line["seed"]
    return without(weka.run(line["job"], line["data"], line["scheme"], *more), "report")


def ask_association(weka, line):
    return weka.run("associate", weka_tables.association_table(line), line["scheme"])


def ask_numeric_learner(weka, line):
    # A new line asks for a numeric class with "correlation": null.
    data = weka_tables.numeric_learner_table(line["table"], "correlation" in line)
    return without(weka.run("classify", data, line["scheme"], f"cv:{line['folds']}", line["seed"]), "report", "weka")


def ask_tree(weka, line):
    answer = weka.run(
        "classify", weka_tables.tree_table(**line["table"]), line["scheme"], "cv:5", line["table"]["seed"]
    )
    return pick(answer, "mae", "rmse", "confusion", "model")


def ask_wrapper(weka, line):
    answer = weka.run("classify", weka_tables.wrapper_table(line["data"]), line["scheme"], "cv:3", 1)
    return pick(answer, "mae", "rmse", "confusion")


def ask_k_means(weka, line):
    answer = weka.run("cluster", random_table(**line["table"]), line["scheme"])
    return {
        "iterations": int(re.search(r"iterations: (\d+)", answer["model"])[1]),
        "error": float(re.search(r"squared errors: (\S+)", answer["model"])[1]),
        "assignments": "".join(f"{k:x}" for k in answer["assignments"]),
    }


def ask_filter(weka, line):
    answer = weka.run("filter", TESTS / "filters" / f"{line['data']}.arff", line["filter"])
    return {
        "attributes": answer["attributes"],
        "columns": rounded(answer["columns"], ".12g"),
        **pick(answer, "weights"),
    }


def ask_fences(weka, line):
    scheme = f"weka.filters.unsupervised.attribute.InterquartileRange -E 1e9 -O {line['factor']}"
    # The filter adds Outlier and ExtremeValue, each {no, yes}. A row beyond the fences is one or the other.
    outlier, extreme = weka.run("filter", random_table(**line["table"]), scheme)["columns"][-2:]
    return {"rows": [i for i, flags in enumerate(zip(outlier, extreme, strict=True)) if any(flags)]}


def ask_selection(weka, line):
    data = line["data"] if isinstance(line["data"], str) else weka_tables.selection_table(line["data"])
    if "filter" in line:
        columns = weka.run("filter", data, line["filter"])["columns"]
        return {"rows": rounded([[column[i] for column in columns] for i in range(2)], ".7f")}
    answer = weka.run("select", data, line["evaluator"], in_full(line["search"]), line.get("folds", 0))
    if "folds" in line and answer["ranking"]:
        rows = re.findall(r"^ *(\S+) *\+- *(\S+) +(\S+) *\+- *(\S+) +(\d+) ", answer["text"], re.MULTILINE)
        return {"averages": {str(int(number) - 1): list(map(float, figures)) for *figures, number in rows}}
    if "folds" in line:
        return {"counts": list(map(int, re.findall(r"^ *(\d+)\( *\d+ %\)", answer["text"], re.MULTILINE)))}
    if answer["ranking"]:
        count = int(re.search(r"Selected attributes:.* : (\d+)", answer["text"])[1])
        return {"scores": {str(j): rounded(merit, ".9f") for j, merit in answer["ranking"]}, "count": count}
    merit = float(re.search(r"Merit of best subset found: *(\S+)", answer["text"])[1])
    return {"selected": answer["selected"][:-1], "merit": merit}  # the last is the class


JSON_FILES = {
    "weka/reference.jsonl": ask_reference,
    "association/weka.jsonl": ask_association,
    "classifiers/meta/weka_wrappers.jsonl": ask_wrapper,
    "classifiers/numeric_weka.jsonl": ask_numeric_learner,
    "classifiers/trees/weka.jsonl": ask_tree,
    "clusterers/k_means_weka.jsonl": ask_k_means,
    "filters/weka.jsonl": ask_filter,
    "outliers/fences_weka.jsonl": ask_fences,
    "selection/weka.jsonl": ask_selection,
}


def agree(stored, new):
    if isinstance(stored, dict) and isinstance(new, dict):
        return stored.keys() == new.keys() and all(agree(stored[key], new[key]) for key in stored)
    if isinstance(stored, list) and isinstance(new, list):
        return len(stored) == len(new) and all(map(agree, stored, new))
    if isinstance(stored, int | float) and isinstance(new, int | float):
        return math.isclose(stored, new, rel_tol=TOLERANCE, abs_tol=1e-14)
    return stored == new


# Each of these takes a stored answer's text, and gives the same text if Weka agrees or else the text to replace it


def renew_json(weka, name, text):
    line = json.loads(text)
    answer = JSON_FILES[name](weka, line)
    # An answered line keeps to the parts that it has: many leave out a long model on purpose.
    kept = pick(answer, *line) if any(line.get(key) is not None for key in answer) else answer
    changed = {key: value for key, value in kept.items() if key not in line or not agree(line[key], value)}
    return json.dumps(line | changed, ensure_ascii=False) if changed else text


def renew_date(weka, _, text):
    pattern, date, *_ = text.split("|")
    return f"{pattern}|{date}|{weka.ask('date', pattern, date).get('milliseconds', 'refused')}"


def renew_defaults(weka, _, text):
    name = text.split()[0]
    options = weka.run("defaults", None, name)["options"]
    if name.endswith(".CostSensitiveClassifier"):
        options = re.sub(r'-N (".*?"|\S+)', "-N costs", options)  # Weka names the current folder
    return f"{name} {options}".strip()


def renew_report(weka, name, text):
    path = TESTS / name
    table, scheme = path.stem.split("-")
    own = path.with_name(f"{table}.arff")
    report = weka.run("classify", own if own.exists() else table, scheme, "cv:10", 1)["report"].lstrip("\n")
    return text if report.rstrip() == text.rstrip() else report


REPORTS = sorted(path.relative_to(TESTS).as_posix() for path in TESTS.glob("evaluation/weka_reports/*.txt"))
FILES = {
    **dict.fromkeys(JSON_FILES, renew_json),
    **dict.fromkeys(REPORTS, renew_report),
    "schemes/weka_lines.txt": renew_defaults,
    # A year of two digits depends on the day of the run, so after --write the test must be told of that day.
    "formats/arff/java_dates.txt": renew_date,
}


def renew_file(weka, name, write):
    """Ask a file's questions again, and say whether it now holds Weka's answer to each."""
    text = (TESTS / name).read_text("utf-8")
    parts = [text] if name in REPORTS else text.removesuffix("\n").split("\n")
    same = changed = unanswered = 0
    for i, part in enumerate(parts):
        if part.startswith("#"):
            continue
        try:
            parts[i] = FILES[name](weka, name, part)
        except NoAnswer as reason:
            unanswered += 1
            print(f"  {name}:{i + 1}: no answer: {reason}")
            continue
        same += parts[i] == part
        if parts[i] != part:
            changed += 1
            print(f"  {name}:{i + 1}: differs")
    if write and changed:
        (TESTS / name).write_text("\n".join(parts) + "\n", "utf-8", newline="\n")
    print(f"{name}: {same} the same, {changed} {'replaced' if write else 'different'}, {unanswered} unanswered")
    return not unanswered and (write or not changed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="answer files; all of them by default")
    parser.add_argument("--jar", default=os.environ.get("WEKA_JAR"), help="Weka 3.9.7's jar; or set WEKA_JAR")
    parser.add_argument(
        "--old-jar", default=os.environ.get("WEKA_OLD_JAR"), help="3.6.14's, for Id3 and Prism; or set WEKA_OLD_JAR"
    )
    parser.add_argument("--write", action="store_true", help="replace the answers that differ")
    options = parser.parse_args()
    if not options.jar:
        parser.error("name Weka's jar with --jar or in WEKA_JAR")
    for jar in filter(None, (options.jar, options.old_jar)):
        if not Path(jar).is_file():
            parser.error(f"there is no file {jar}")
    known = {TESTS / name: name for name in FILES}
    for path in options.files:
        if path.resolve() not in known:
            parser.error(f"{path} is not one of the answer files in tests: {', '.join(FILES)}")
    with ExitStack() as stack:
        weka = Weka(options.jar, options.old_jar, stack)
        names = [known[path.resolve()] for path in options.files] or FILES
        results = [renew_file(weka, name, options.write) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
