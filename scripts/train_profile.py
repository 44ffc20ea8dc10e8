#!/usr/bin/env python3
"""Run adflint on a large factory, so that `maturin build --pgo` learns which code is hot.

The factory is grown from `examples/factory`. Most of a real factory's text is column mappings,
column lists, SQL, and calls of procedures and other pipelines, so the copies are given plenty of those.
"""

import json
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
COPIES = {"pipeline": 300, "dataset": 100, "dataflow": 150}
WORDS = ["Order", "Customer", "Id", "Key", "Date", "Amount", "Name", "Code", "Status", "Region"]
TYPES = [("String", "nvarchar"), ("Int32", "int"), ("DateTime", "datetime"), ("Decimal", "decimal")]
SEPARATORS = [",\r\n\t", ", ", "\n\t\t,", ",\n        "]
JOBS = ["check", "check --format json", "check pipeline/LoadTables.json", "graph", "lineage"]

chance = random.Random(0)


def columns() -> list[Json]:
    names = {"".join(chance.sample(WORDS, 3)) for _ in range(chance.choice([4, 15, 40, 120]))}
    types = chance.choices(TYPES, weights=[5, 2, 2, 1], k=len(names))
    return [
        {"name": name, "type": kind, "physicalType": physical}
        | ({"precision": 18, "scale": 2} if kind == "Decimal" else {})
        for name, (kind, physical) in zip(sorted(names), types, strict=True)
    ]


def query(names: list[str]) -> str:
    forms = {
        "{0}": 12,
        "o.{0}": 4,
        "c.[{0}]": 2,
        "[{0}]": 2,
        "o.Old{0} as {0}": 2,
        "CAST(o.{0} AS varchar(50)) AS {0}": 1,
        "coalesce(trim({0}), '') {0}": 1,
        "sum({0} * 100) / 2 AS {0}": 0.5,
        "CASE WHEN c.{0} IN ('a', 'b') THEN NULL ELSE c.{0} END AS {0}": 0.5,
    }
    items = [chance.choices(list(forms), list(forms.values()))[0].format(name) for name in names]
    return (
        "SELECT " + chance.choice(SEPARATORS).join(items) + "\r\nFROM sales.Orders o -- open ones"
        "\r\nLEFT JOIN sales.Customers AS c ON c.Id = o.CustomerKey\r\n"
        "WHERE o.Closed IS NULL AND o.Amount > 0"
        + chance.choice(["", " and o.Day >= '2024-01-01'", "\nGROUP BY o.Id, c.Name"])
    )


def script(names: list[str]) -> str:
    changes = ",\n    ".join(f"t.[{name}] = s.[{name}]" for name in names[:10])
    return (
        f"DELETE FROM stage.Orders WHERE Id IS NULL;\nINSERT INTO stage.Orders ({', '.join(names)})"
        f"\n{query(names)};\nUPDATE t SET {changes}\nFROM mart.Orders t\n"
        "INNER JOIN stage.Orders s ON s.Id = t.Id"
    )


def expression(text: str) -> Json:
    return {"value": text, "type": "Expression"}


def activity(name: str, kind: str, after: str, outcome: str, settings: Json) -> Json:
    database = {
        "referenceName": "SqlDatabase",
        "type": "LinkedServiceReference",
        "parameters": {"database": "control"},
    }
    policy = {"timeout": "0.12:00:00", "retry": 0, "secureOutput": False, "secureInput": False}
    is_sql = kind in ["Script", "SqlServerStoredProcedure"]
    return {
        "name": name,
        "type": kind,
        "dependsOn": [{"activity": after, "dependencyConditions": [outcome]}] if after else [],
        "userProperties": [],
        "typeProperties": settings,
    } | ({"policy": policy, "linkedServiceName": database} if is_sql else {})


def log(name: str, after: str, outcome: str) -> Json:
    values = [
        "none",
        expression("@pipeline().RunId"),
        expression("@pipeline().Pipeline"),
        expression("@formatDateTime(utcNow(), 'yyyy-MM-dd HH:mm:ss')"),
        expression("@concat(pipeline().DataFactory, '/', pipeline().TriggerName)"),
    ]
    parameters = {
        word: {"value": chance.choice(values), "type": "String"} for word in chance.sample(WORDS, 8)
    }
    settings = {"storedProcedureName": "[etl].[Log]", "storedProcedureParameters": parameters}
    return activity(name, "SqlServerStoredProcedure", after, outcome, settings)


def call(name: str, after: str) -> Json:
    settings = {
        "pipeline": {"referenceName": "ImportFile", "type": "PipelineReference"},
        "waitOnCompletion": True,
        "parameters": {"fileName": chance.choice([name, expression("@variables('Day')")])},
    }
    return activity(name, "ExecutePipeline", after, "Succeeded", settings)


def logged_script() -> list[Json]:
    text = script([it["name"] for it in columns()])
    dated = expression(text + " AND s.Day = '@{variables('Day')}'")
    scripts = [{"type": "Query", "text": chance.choice([text, text, dated])}]
    day = {"variableName": "Day", "value": expression("@substring(addDays(utcNow(), -1), 0, 10)")}
    branch = {
        "expression": expression("@greater(activity('Merge').output.recordsAffected, 0)"),
        "ifTrueActivities": [log("Log rows", "", "")],
    }
    activities = [
        activity("Set day", "SetVariable", "", "", day),
        activity("Merge", "Script", "Set day", "Succeeded", {"scripts": scripts}),
        activity("Any rows", "IfCondition", "Merge", "Succeeded", branch),
        log("Log failure", "Merge", "Failed"),
        call("Run_first", "Any rows"),
        call("Run_second", "Run_first"),
    ]
    # The Studio keeps activities in the order in which they were drawn.
    return chance.choice([activities, chance.sample(activities, len(activities))])


def objects(value: Any) -> Iterator[Json]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from objects(child)


def grow(resource: Json, folder: str) -> None:
    if folder == "dataset":
        resource["properties"]["schema"] = columns()
    if folder == "pipeline":
        resource["properties"]["activities"] += logged_script()
        resource["properties"].setdefault("variables", {})["Day"] = {"type": "String"}
    for copy in [it for it in objects(resource) if it.get("type") == "Copy"]:
        settings, mapped = copy["typeProperties"], columns()
        if settings["source"]["type"] == "AzureSqlSource":
            settings["source"]["sqlReaderQuery"] = query([it["name"] for it in mapped])
        settings["translator"] = {
            "type": "TabularTranslator",
            "mappings": [{"source": it, "sink": it} for it in mapped],
            "typeConversion": True,
        }


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        factory = Path(shutil.copytree(EXAMPLES / "factory", Path(scratch, "factory")))
        for folder, copies in COPIES.items():
            for file in sorted((factory / folder).iterdir()):
                for number in range(copies):
                    resource = json.loads(file.read_text(encoding="utf-8"))
                    resource["name"] += str(number)
                    grow(resource, folder)
                    copy = file.with_stem(resource["name"])
                    copy.write_text(json.dumps(resource, indent="\t"), encoding="utf-8")
        for place in [factory, EXAMPLES / "factory"]:
            for job in JOBS:
                command = ["adflint", *job.split()]
                run = subprocess.run(command, check=False, cwd=place, stdout=subprocess.DEVNULL)
                # Status 1 only says that there are findings.
                if run.returncode not in (0, 1):
                    raise SystemExit(f"`adflint {job}` ended with status {run.returncode}")


if __name__ == "__main__":
    main()
