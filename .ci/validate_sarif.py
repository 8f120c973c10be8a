"""Hold the SARIF for the example project against the OASIS schema. Usage: validate_sarif.py SCHEMA NEW_FOLDER"""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import jsonschema

schema, folder = sys.argv[1:]
runpy.run_path(str(Path(__file__).parents[1] / "examples/demo.py"))["build"](folder)
command = [sys.executable, "-m", "besom", "check", "--root", folder, "--format", "sarif", "--fail-on", "never"]
report = json.loads(subprocess.check_output(command))
jsonschema.validate(report, json.loads(Path(schema).read_bytes()), format_checker=jsonschema.FormatChecker())
results = report["runs"][0]["results"]
if not results:
    sys.exit("The example project gave no results to validate.")
print(f"Valid, with {len(results)} results.")
