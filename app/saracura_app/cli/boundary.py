"""Open the Boundary Visualizer or, with --out or --json, only write its picture or its metrics."""

import argparse
import math
from pathlib import Path
from typing import Any

from saracura.boundary.fitting import estimate
from saracura.boundary.painting import Scene, fit
from saracura.boundary.plane import Plane, Viewport
from saracura.boundary.presets import DEFAULT_PRESET, PRESETS, preset
from saracura.compute.jobs import Job
from saracura.history import Document
from saracura.runtime.errors import SaracuraError
from saracura.runtime.messages import Message, join_messages, tr, translate
from saracura.schemes import Classifier
from saracura_app.cli.common import FILE_HELP, add_data_arguments, load_document, show, with_progress
from saracura_app.cli.output import Output, add_overwrite_argument
from saracura_app.shell import application


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", metavar="FILE", help=translate(FILE_HELP))
    source.add_argument(
        "--preset", choices=[name.lower() for name in PRESETS], help=tr("made-up points (default: blobs)")
    )
    parser.add_argument(
        "-s", "--scheme", action="append", default=[], dest="schemes", metavar="SCHEME",
        help=tr("a classifier with its options (default: SMO); a second one is shown beside the first"),
    )  # fmt: skip
    parser.add_argument("-x", metavar="NAME", help=tr("the attribute across (default: the first numeric one)"))
    parser.add_argument("-y", metavar="NAME", help=tr("the attribute upwards (default: the next)"))
    parser.add_argument(
        "--all-attributes", action="store_true", help=tr("train on all, and slice the others at their means")
    )
    parser.add_argument("--hulls", action="store_true", help=tr("outline each class's convex hull"))
    parser.add_argument(
        "--out", type=Path, metavar="PICTURE", help=tr("write a .png, .svg or .pdf, and open no window")
    )
    add_overwrite_argument(parser)
    add_data_arguments(parser)


def run(args: argparse.Namespace) -> None:
    output = Output(args.out, args, args.file)
    if len(args.schemes) > 2:
        raise SaracuraError(Message("At most two classifiers can be shown side by side."))
    schemes = [Classifier.parse(text) for text in args.schemes]
    if args.file:
        document = load_document(args.file, args).document
    elif args.filters or args.class_name:
        raise SaracuraError(Message("Filters and --class need a FILE."))
    else:
        document = Document(preset(next((name for name in PRESETS if name.lower() == args.preset), DEFAULT_PRESET)))
    if args.out or args.json:
        _report(args, schemes or [Classifier.parse("SMO")], document, output)
    else:
        _open_window(args, schemes, document)


def _open_window(args: argparse.Namespace, schemes: list[Classifier], document: Document) -> None:
    plane = Plane.of(document.data, args.x, args.y) if args.x or args.y else None
    with application.launch():
        from saracura_app.boundary.window import BoundaryWindow

        window = BoundaryWindow()
        window.schemes.set_schemes(schemes)
        window.open_document(document, Path(args.file or "").name, is_canvas=not args.file)
        if plane:
            window.planes.choose(plane.x, plane.y)
        window.planes.use_all.setChecked(args.all_attributes)
        window.toolbox.shown["hulls"].setChecked(args.hulls)
        window.bring_up()


def _report(args: argparse.Namespace, schemes: list[Classifier], document: Document, output: Output) -> None:
    data = document.data
    plane = Plane.of(data, args.x, args.y)
    plane = plane.hold_others(data) if args.all_attributes else plane
    scenes = [Scene(scheme, data, plane, Viewport(*plane.home(data)), hulls=args.hulls) for scheme in schemes]
    results = [with_progress(Job(_figures, scene, document)) for scene in scenes]
    captions = [caption for caption, _ in results]
    if args.out:
        application.start(offscreen=True)
        from saracura_app.plots.boundary.export import save_scenes

        output.check_unchanged()
        with_progress(Job(save_scenes, args.out, scenes, captions, square=not args.file))
    trained = tr("trained on all attributes") if plane.held else tr("trained on {x} and {y}", x=plane.x, y=plane.y)
    lines = [f"{scheme}\n  {trained}\n  {text}" for scheme, text in zip(schemes, captions, strict=True)]
    values = [{"x": plane.x, "y": plane.y, "all_attributes": args.all_attributes} | each for _, each in results]
    show(args, lambda: "\n".join(lines), lambda: values[0] | ({"second": values[1]} if values[1:] else {}))


def _figures(scene: Scene, document: Document) -> tuple[str, dict[str, Any]]:
    marks = fit(scene).marks
    try:
        result = estimate(scene.scheme, scene.data, scene.plane, document)
        error, words = result.error, translate(join_messages(result.words))
    except SaracuraError as reason:
        error, words = math.nan, tr("no cross-validated error: {reason}", reason=reason)
    return f"{translate(join_messages(marks.words))}; {words}", {
        "scheme": str(scene.scheme),
        "total": marks.judged,
        "incorrect": len(marks.wrong),
        "unclassified": marks.unclassified,
        "support_vectors": None if marks.support is None else len(marks.support),
        "cross_validated_error": error,
    }
