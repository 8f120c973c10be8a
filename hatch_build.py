"""A wheel also gets each file of rules/ as JSON. Importing PyYAML and parsing them would be a third of a commit."""

import json
import tempfile
from pathlib import Path

import yaml
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class RulesAsJson(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        for source in Path(self.root, "rules").glob("*.yaml") if version != "editable" else ():
            built = Path(self.scratch.name, f"{source.stem}.json")
            built.write_text(json.dumps(yaml.safe_load(source.read_bytes())), encoding="ascii")
            build_data["force_include"][str(built)] = f"besom/rules/{built.name}"

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()
