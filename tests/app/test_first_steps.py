"""What helps a user to begin: examples, the schema, --help, completion and the manual."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import yaml
from conftest import PROGRAM, ROOT

EXAMPLES = sorted(path.stem for path in (ROOT / "inputs").glob("*.yaml"))
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PATH = {"PATH": f"{Path(PROGRAM).parent}:{Path(sys.executable).parent}:{os.environ['PATH']}"}


def in_bash(script, folder):
    line = ["bash", "-euo", "pipefail", "-c", script]
    done = subprocess.run(line, cwd=folder, env=os.environ | PATH, capture_output=True, text=True)
    assert done.returncode == 0, script + done.stderr
    return done.stdout


@pytest.mark.parametrize("name", EXAMPLES)
def test_init_writes_an_example_whose_every_stage_runs(lockstep, name):
    files = lockstep.json("init", name, "-o", "own")["files"]
    for file in files:
        original = ROOT / "inputs" / Path(file).relative_to("own")
        assert (lockstep.folder / file).read_bytes() == original.read_bytes()
    settings, total = {}, 0
    stages = yaml.safe_load((ROOT / f"inputs/{name}.yaml").read_text())["run"]
    for index, stage in enumerate(stages):
        if "minimize" in stage:
            settings[f"run.{index}.minimize.max_steps"] = 50
        elif "neb" in stage:
            settings[f"run.{index}.neb.max_steps"] = 50
        elif "steps" in stage or "time" in stage:
            steps = 2000 if stage.get("name") == "push" else 10  # It must part the atoms.
            settings[f"run.{index}.steps"] = steps
            total += steps
    found = lockstep.json("run", f"own/{name}.yaml", "--backend", "cpu", **settings)
    assert found["status"] == "finished"
    assert found.get("results", [found])[0]["step"] == total


def test_init_lists_the_examples_and_spares_a_changed_file(lockstep):
    assert {one["name"] for one in lockstep.json("init")["examples"]} == {*EXAMPLES, "slurm"}
    assert "Did you mean 'water'?" in lockstep("init", "watr", status=2).stderr
    for _ in range(2):
        lockstep("init", "silicon-melting.yaml")
    (lockstep.folder / "silicon-melting.yaml").unlink()
    (lockstep.folder / "potentials/Si.sw").write_text("mine")
    assert "differs" in lockstep("init", "silicon-melting", status=2).stderr
    assert not (lockstep.folder / "silicon-melting.yaml").exists()
    lockstep("init", "silicon-melting", "--overwrite")
    lockstep("check", "silicon-melting.yaml")


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(subprocess.run([PROGRAM, "schema"], capture_output=True).stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_the_schema_takes_every_deck_of_the_repository(validator):
    for path in [*(ROOT / "inputs").glob("*.yaml"), *(ROOT / "tests/decks").rglob("*.yaml")]:
        assert not list(validator.iter_errors(yaml.safe_load(path.read_text()))), path


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("cutoff", "cutof"),
        ("cutoff: 2.5", "cutoff: -1"),
        ("cutoff: 2.5", "cutoff: '2,5'"),
        ("type: lj", "type: morse"),
        ("type: lj", "type: jl"),
        ("type: fcc", "type: fc"),
        ("steps: 300", "steps: 1.5"),
        ("[5, 5, 5]", "[5, 5, 5, 5]"),
        (", sigma: 1", ""),
        ("units: lj", ""),
    ],
)
def test_the_schema_refuses_what_check_does(lockstep, validator, right, wrong):
    text = (ROOT / "tests/decks/nve.yaml").read_text().replace(right, wrong)
    (lockstep.folder / "wrong.yaml").write_text(text)
    lockstep("check", "wrong.yaml", status=2)
    assert not validator.is_valid(yaml.safe_load(text))


def test_the_reference_is_what_the_declaration_gives(lockstep):
    page = lockstep("schema", "--markdown").stdout
    assert (ROOT / "docs/reference.md").read_text() == page, "Run scripts/lint --fix"
    assert "|  |" not in page and "| . " not in page


def test_every_command_has_an_example_that_it_can_parse(lockstep):
    pending, seen = [()], 0
    while pending:
        words = pending.pop()
        text = lockstep(*words, "--help").stdout
        example = re.search(r"^Example: .*?lockstep (.*)", text, re.MULTILINE).group(1)
        assert example.startswith(" ".join(words))
        if words and words != ("analyze",):
            assert all(
                option in text.split("Example")[0] for option in re.findall(r"--\w+", example)
            )
        listed = text.lower().partition("subcommands:")[2]
        pending += [(*words, name) for name in re.findall(r"^  ([a-z-]+) ", listed, re.MULTILINE)]
        seen += 1
    assert seen > 20


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ve", "verify"),
        ("run x.yaml --re", "--resume"),
        ("run x.yaml --backend c", "cuda cpu"),
        ("run x", ""),
        ("run x --backend = cp", "cpu"),
        ("init --overwrite lj-m", "lj-melt"),
        ("init -o lj-m", ""),
        ("bench ka", "ka-1m"),
        ("analyze v", "vacf viscosity"),
        ("analyze rdf x --pl", "--plot"),
    ],
)
def test_bash_completes(tmp_path, typed, offered):
    script = f"""set +eu; source <(lockstep completion); COMP_WORDS=(lockstep {typed})
        COMP_CWORD={len(typed.split())}; _lockstep lockstep; echo ${{COMPREPLY[@]}}"""
    assert in_bash(script, tmp_path).strip() == offered


@pytest.mark.parametrize("page", ["tutorial", "python"])
def test_a_pages_examples_run(tmp_path, page):
    """A block of YAML is saved under the name in its first line."""
    text = (ROOT / f"docs/{page}.md").read_text()
    script = ""
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        if language == "yaml":
            (tmp_path / code.split()[1]).write_text(code)
        elif language == "sh":
            in_bash(code, tmp_path)
        elif language == "python":
            script += code
    (tmp_path / "page.py").write_text(script)
    in_bash("python page.py", tmp_path)
    for name in re.findall(r"`([\w.-]+\.png)`", text):
        assert (tmp_path / name).stat().st_size > 5000


def test_every_link_of_the_manual_leads_somewhere():
    def anchors(path):
        titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
        names = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
        return {
            name + f"-{names[:n].count(name)}" * (name in names[:n]) for n, name in enumerate(names)
        }

    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors(target)), (
                page,
                file,
                anchor,
            )
        index = (ROOT / "docs/README.md").read_text()
        assert page.name == "README.md" or f"]({page.name})" in index
