#!/usr/bin/env python3
"""Times Chartsift and other clinical taggers on one core, with the same notes and all of MeSH.

Each peer is installed from PyPI into an environment of its own under WORK, which later runs reuse. A peer reads the
notes from the start for up to --seconds. Start-up is timed apart. Run `npm run build` first.

quickumls and medcat also need spaCy's English models (en_core_web_sm, en_core_web_md), and quickumls NLTK's stop
words. These are not on PyPI: install them into the peer's environment. MedCAT takes minutes to build its dictionary.
"""
import argparse
import contextlib
import csv
import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

CHARTSIFT = ["node", str(Path(__file__).resolve().parents[2] / "dist/cli/main.js")]
SPACY = ["numpy<2", "click"]
PACKAGES = {
    "negspacy": ["spacy<3.8", "negspacy<1.1", *SPACY],
    "medspacy": ["medspacy", *SPACY],
    "edsnlp": ["edsnlp"],
    "quickumls": ["medspacy", *SPACY],
    "medcat": ["medcat", "spacy", "pandas"],
}
REPEATS = 10


def mention(start, end, concept, **context):
    return {"start": start, "end": end, "concept": f"MESH:{concept}", "codes": [f"MESH:{concept}"], **context}


def negspacy_peer(terms, work):
    import negspacy.negation  # noqa: F401  (registers the pipe)
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    ruler = nlp.add_pipe("entity_ruler", config={"phrase_matcher_attr": "LOWER"})
    ruler.add_patterns([{"label": c, "pattern": name} for c, names in terms.items() for name in names])
    nlp.add_pipe("negex")
    return lambda text: [mention(e.start_char, e.end_char, e.label_, negated=e._.negex) for e in nlp(text).ents]


def medspacy_peer(terms, work):
    import medspacy
    from loguru import logger
    from medspacy.ner import TargetRule

    logger.remove()
    nlp = medspacy.load(medspacy_enable=["medspacy_pyrush", "medspacy_target_matcher", "medspacy_context"])
    rules = [TargetRule(name, concept) for concept, names in terms.items() for name in names]
    nlp.get_pipe("medspacy_target_matcher").add(rules)
    return lambda text: [
        mention(e.start_char, e.end_char, e.label_, negated=e._.is_negated, uncertain=e._.is_uncertain,
                historical=e._.is_historical, hypothetical=e._.is_hypothetical,
                subject="family" if e._.is_family else "patient")
        for e in nlp(text).ents
    ]


def edsnlp_peer(terms, work):
    import edsnlp
    import edsnlp.pipes as eds

    nlp = edsnlp.blank("eds")
    for pipe in (eds.sentences(), eds.normalizer(), eds.terminology(label="mesh", terms=terms, attr="NORM"),
                 eds.negation(), eds.family(), eds.hypothesis()):
        nlp.add_pipe(pipe)
    return lambda text: [mention(e.start_char, e.end_char, e.kb_id_, negated=e._.negation) for e in nlp(text).ents]


def quickumls_peer(terms, work):
    from quickumls import QuickUMLS, install

    if not (work / "language.flag").exists():
        rows = ((name.lower(), c, ["T047"], 1) for c, names in terms.items() for name in names)
        install.parse_and_encode_ngrams(rows, str(work / "umls-simstring.db"), str(work / "cui-semtypes.db"), "unqlite")
        for flag, value in {"lowercase": "", "database_backend": "unqlite", "language": "ENG"}.items():
            (work / f"{flag}.flag").write_text(value)
    matcher = QuickUMLS(str(work), accepted_semtypes=None)
    return lambda text: [mention(best["start"], best["end"], best["cui"]) for best, *_ in matcher.match(text)]


def medcat_peer(terms, work):
    import pandas
    from medcat.cat import CAT
    from medcat.cdb import CDB
    from medcat.config import Config
    from medcat.model_creation.cdb_maker import CDBMaker
    from medcat.vocab import Vocab

    if not (work / "cdb").exists():
        config = Config()
        config.general.nlp.provider = "spacy"
        config.components.linking.comp_name = "primary_name_only_linker"
        rows = [{"cui": c, "name": name, "name_status": "P"} for c, names in terms.items() for name in names]
        (work / "cdb").mkdir()
        CDBMaker(config).prepare_csvs([pandas.DataFrame(rows)]).save(str(work / "cdb"))
    cdb = CDB.load(str(work / "cdb"))
    cat = CAT(cdb, Vocab(), cdb.config)
    return lambda text: [mention(e["start"], e["end"], e["cui"]) for e in cat.get_entities(text)["entities"].values()]


def tag_with_peer(peer, work, seconds):
    """Runs inside the peer's environment, and writes the lines that `chartsift tag` would."""
    terms = json.loads((work / "terms.json").read_text())
    (work / peer / "data").mkdir(exist_ok=True)
    began = time.perf_counter()
    with contextlib.redirect_stdout(sys.stderr):
        tag = globals()[f"{peer}_peer"](terms, work / peer / "data")
    ready, size = time.perf_counter(), 0
    with (work / "notes.jsonl").open() as lines:
        for note in map(json.loads, lines):
            print(json.dumps({"note": note["id"], "mentions": tag(note["text"])}))
            size += len(note["text"].encode())
            if time.perf_counter() - ready > seconds:
                break
    (work / peer / "timing.json").write_text(json.dumps([size / 1e6, time.perf_counter() - ready, ready - began]))


def measure(command):
    """The seconds and peak megabytes of a command, held to one core where the system allows."""
    pin = getattr(os, "sched_setaffinity", None)
    began = time.perf_counter()
    child = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, preexec_fn=pin and (lambda: pin(0, {min(os.sched_getaffinity(0))}))
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"This failed: {' '.join(map(str, command))}")
    return time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def open_text(path):
    return (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8", newline="")


def write_inputs(options):
    """Gives the megabytes of note text."""
    terms = {}
    with open_text(options.mesh) as xml:
        for _, record in ElementTree.iterparse(xml):
            if record.tag == "DescriptorRecord":
                terms[record.findtext("DescriptorUI")] = sorted({s.text for s in record.iterfind(".//Term/String")})
                record.clear()
    (options.work / "terms.json").write_text(json.dumps(terms))
    csv.field_size_limit(2**24)
    with open_text(options.notes) as file:
        rows = csv.DictReader(file) if ".csv" in options.notes.suffixes else map(json.loads, file)
        texts = [row[options.text_column] for row in rows]
    for name, chosen in {"one": texts[:1], "notes": texts, "repeated": texts * REPEATS}.items():
        with (options.work / f"{name}.jsonl").open("w") as file:
            file.writelines(json.dumps({"id": str(at), "text": text}) + "\n" for at, text in enumerate(chosen))
    return sum(len(text.encode()) for text in texts) / 1e6


def run_chartsift(options, megabytes):
    index = options.work / "index"
    subprocess.run([*CHARTSIFT, "ontology", "load", options.mesh, "--index", index], check=True, stdout=sys.stderr)

    def tag(name):
        command = [*CHARTSIFT, "tag", options.work / f"{name}.jsonl", "--index", index, "--threads", "1"]
        return min(measure(command) for _ in range(3))

    start, _ = tag("one")
    sizes = [("chartsift", "notes", megabytes), (f"chartsift, notes x{REPEATS}", "repeated", megabytes * REPEATS)]
    for label, name, size in sizes:
        seconds, peak = tag(name)
        yield label, size, seconds - start, start, peak


def run_peer(peer, options):
    python = options.work / peer / "bin/python"
    subprocess.run([sys.executable, "-m", "venv", options.work / peer], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PACKAGES[peer]], check=True, stdout=sys.stderr)
    _, peak = measure([python, __file__, "--inside", peer, options.work, str(options.seconds)])
    return (peer, *json.loads((options.work / peer / "timing.json").read_text()), peak)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("notes", type=Path, help="CSV or JSON Lines, maybe gzipped")
    parser.add_argument("mesh", type=Path, help="MeSH descriptors as XML, maybe gzipped")
    parser.add_argument("work", type=Path, help="a folder for the environments, the index and copies of the notes")
    parser.add_argument("--peers", nargs="+", choices=PACKAGES, default=["negspacy", "medspacy", "edsnlp"])
    parser.add_argument("--text-column", default="text")
    parser.add_argument("--seconds", type=float, default=20)
    options = parser.parse_args()
    os.umask(0o077)
    options.work.mkdir(parents=True, exist_ok=True)
    megabytes = write_inputs(options)
    peers = [run_peer(peer, options) for peer in options.peers]
    fastest = max(size / seconds for _, size, seconds, *_ in peers)
    print(f"{'tagger':22}{'MB read':>9}{'MB/s':>9}{'x fastest peer':>16}{'start, s':>10}{'peak MB':>9}")
    for name, size, seconds, start, peak in [*peers, *run_chartsift(options, megabytes)]:
        print(f"{name:22}{size:9.1f}{size / seconds:9.3f}{size / seconds / fastest:16.2f}{start:10.2f}{peak:9.0f}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--inside"]:
        tag_with_peer(sys.argv[2], Path(sys.argv[3]), float(sys.argv[4]))
    else:
        main()
