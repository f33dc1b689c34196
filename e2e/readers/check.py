"""Has other projects' readers open Trocar's exports of labels.csv, and checks what they find. Run after a build."""

import csv
import json
import os
import subprocess
import tempfile
from pathlib import Path

import datumaro
import pympi
from label_studio_sdk.label_interface import LabelInterface

HERE = Path(__file__).parent
PROJECT = HERE.parents[1]
SCHEMA = Path(os.environ.get("TROCAR_DATA", PROJECT.parent / "shared/data")) / "interchange/elan/EAFv3.0.xsd"
ROWS = [
    (row["kind"], row["label"].lstrip("'"), int(row["start_frame"]), int(row["end_frame"]))
    for row in csv.DictReader((HERE / "labels.csv").open())
]


def spans(*left_out):
    return sorted(row[1:] for row in ROWS if row[0] not in left_out)


def export(folder, to, name, labels=HERE / "labels.csv"):
    command = ["node", PROJECT / "dist/cli/trocar.js", "convert", labels, "--to", to, "--fps", "25"]
    subprocess.run([*command, "--out", folder / name], check=True, capture_output=True)
    return folder / name


def datumaro_reads_cvat(folder):
    # Datumaro wants a file for each image, though it does not look inside.
    (folder / "images").mkdir()
    for frame in range(100):
        (folder / f"images/frame_{frame:06}.png").touch()
    dataset = datumaro.Dataset.import_from(str(export(folder, "cvat", "annotations.xml")), "cvat")
    names = dataset.categories()[datumaro.AnnotationType.label]
    found = {(names[tag.label].name, item.attributes["frame"]) for item in dataset for tag in item.annotations}
    assert {(name, int(frame)) for name, frame in found} == {
        (name, frame) for name, start, end in spans("note") for frame in range(start, end)
    }


def datumaro_reads_boxes(folder):
    row = [60, 2, 1, 0.5, 0.25, 0.25, 0.5, 2, 0, 1, 0, 0, 0.5, 1, 3]
    (folder / "VID01.json").write_text(json.dumps({"annotations": {"0": [row]}}))
    for to, name, images in (("coco", "annotations/instances_all.json", "images/all"), ("cvat", "all.xml", "images")):
        for made in (folder / to / images, (folder / to / name).parent):
            made.mkdir(parents=True, exist_ok=True)
        for frame in range(25):
            (folder / to / images / (f"{frame:06}.jpg" if to == "coco" else f"frame_{frame:06}.png")).touch()
        dataset = datumaro.Dataset.import_from(str(export(folder / to, to, name, folder / "VID01.json")), to)
        names = dataset.categories()[datumaro.AnnotationType.label]
        boxes = [each for item in dataset for each in item.annotations if each.type == datumaro.AnnotationType.bbox]
        assert {(names[box.label].name, *box.get_bbox()) for box in boxes} == {
            ("Hook", 427, 120, 213.5, 240),
            ("Gallbladder", 0, 0, 427, 480),
        }


def pympi_reads_elan(folder):
    eaf = pympi.Elan.Eaf(str(export(folder, "eaf", "labels.eaf")), suppress_version_warning=True)
    found = [each for tier in eaf.get_tier_names() for each in eaf.get_annotation_data_for_tier(tier)]
    assert sorted((name, start / 40, end / 40) for start, end, name in found) == spans()


def xmllint_accepts_elan(folder):
    schema = ["--schema", SCHEMA] if SCHEMA.exists() else []
    if not schema:
        print("Skipping ELAN's schema, and checking only that the XML is well formed: set TROCAR_DATA.")
    subprocess.run(["xmllint", "--nonet", "--noout", *schema, export(folder, "eaf", "labels.eaf")], check=True)


def label_studio_accepts_its_task(folder):
    (task,) = json.loads(export(folder, "label-studio", "task.json").read_text())
    interface = LabelInterface(task["meta"]["label_config"])
    interface.validate()
    (annotation,) = task["annotations"]
    assert interface.validate_task({"data": task["data"]})
    assert interface.validate_annotation(annotation)
    values = [result["value"] for result in annotation["result"]]
    found = [
        (value["timelinelabels"][0], each["start"] - 1, each["end"]) for value in values for each in value["ranges"]
    ]
    assert sorted(found) == spans("note")
    values[0]["timelinelabels"] = ["Not in the setup"]
    assert not interface.validate_annotation(annotation)


def webvtt_parser_reads_chapters(folder):
    script = """
        const text = require('fs').readFileSync(process.argv[1], 'utf8');
        const { WebVTTParser } = require('webvtt-parser');
        const parser = new WebVTTParser(require('webvtt-parser/html-entities.json'));
        console.log(JSON.stringify(parser.parse(text, 'chapters')));"""
    command = ["node", "--input-type=commonjs", "--eval", script, export(folder, "vtt", "phases.vtt")]
    parsed = json.loads(subprocess.run(command, cwd=PROJECT, check=True, capture_output=True).stdout)
    assert parsed["errors"] == []
    found = [
        (cue["tree"]["children"][0]["value"], cue["startTime"] * 25, cue["endTime"] * 25) for cue in parsed["cues"]
    ]
    assert sorted(found) == spans("tool", "note", "unreviewed", "unsure")


for check in (
    datumaro_reads_cvat,
    datumaro_reads_boxes,
    pympi_reads_elan,
    xmllint_accepts_elan,
    label_studio_accepts_its_task,
    webvtt_parser_reads_chapters,
):
    with tempfile.TemporaryDirectory() as scratch:
        check(Path(scratch))
    print(f"ok: {check.__name__}")
