"""Files that users ask for: the right format, text that stays text, and nothing destroyed."""

import codecs
import json
import stat
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner
from planted import planted_reviews

import whyrec
from whyrec.core.cli import main
from whyrec.core.data.outputs import write_table
from whyrec.core.errors import InputError
from whyrec.core.storage import spreadsheets

TABLE = pd.DataFrame(
    {
        "=id": ["007", "=1+1", "好"],
        "stars": [1.5, None, 3.0],
        "quotes": [[], [], [{"review_id": "r1", "text": 'Say "hi".'}]],
    }
)


@pytest.fixture(autouse=True)
def folder(empty_home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(spreadsheets, "_ROWS_AT_ONCE", 2)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("t.jsonl", lambda path: [json.loads(line) for line in path.read_bytes().splitlines()]),
        ("t.json", lambda path: json.loads(path.read_bytes())),
        ("t.PARQUET", lambda path: json.loads(pd.read_parquet(path).to_json(orient="records"))),
    ],
)
def test_a_format_with_types_keeps_them(name, read):
    write_table(TABLE, Path(name))
    assert read(Path(name)) == json.loads(TABLE.to_json(orient="records"))


def test_a_spreadsheet_runs_nothing_and_excel_can_tell_the_encoding():
    write_table(TABLE, Path("t.xlsx"))
    cells = [row[0] for row in openpyxl.load_workbook("t.xlsx").active]
    assert [(cell.value, cell.data_type) for cell in cells] == [
        (text, "s") for text in ("=id", *TABLE["=id"])
    ]
    write_table(TABLE, Path("t.csv"))
    assert Path("t.csv").read_bytes().startswith(codecs.BOM_UTF8)
    back = pd.read_csv("t.csv", dtype=str)
    assert back["'=id"].tolist() == ["007", "'=1+1", "好"]
    assert back["quotes"].map(json.loads).tolist() == TABLE["quotes"].tolist()


@pytest.mark.parametrize("ending", spreadsheets.TABLE_WRITERS)
def test_an_empty_table_is_written(ending):
    write_table(TABLE.head(0), Path(f"t{ending}"))
    assert Path(f"t{ending}").exists()


def test_what_does_not_fit_is_refused_and_the_earlier_file_stays():
    with pytest.raises(InputError, match="cannot write t.xls. End it in"):
        write_table(TABLE, Path("t.xls"))
    Path("t.xlsx").write_text("earlier")
    with pytest.raises(InputError, match="32,767 characters"):
        write_table(pd.DataFrame({"text": ["a" * 40_000]}), Path("t.xlsx"))
    assert Path("t.xlsx").read_text() == "earlier"


def test_a_replaced_output_keeps_its_permissions():
    Path("t.csv").touch()
    Path("t.csv").chmod(0o640)
    write_table(TABLE, Path("t.csv"))
    assert stat.S_IMODE(Path("t.csv").stat().st_mode) == 0o640


@pytest.mark.parametrize(
    "command",
    [
        "export shop --out shop.csv",
        "export shop --out link.csv",
        "explain shop --split test --out ./shop.csv",
        "explain shop --pairs pairs.csv --out pairs.csv",
        "recommend shop --all --out shop.csv",
        "recommend shop --all --among pairs.csv --out pairs.csv",
        "opinions shop --texts pairs.csv --out pairs.csv",
        "report shop --out shop.csv",
    ],
)
def test_no_command_writes_over_its_input_or_a_source(command):
    for name in ("shop.csv", "pairs.csv"):
        planted_reviews().head(40).to_csv(name, index=False)
    Path("link.csv").symlink_to("shop.csv")
    whyrec.prepare("shop.csv", "shop")
    before = Path("shop.csv").read_bytes()
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == 2 and "Choose another file" in result.stderr
    assert Path("shop.csv").read_bytes() == Path("pairs.csv").read_bytes() == before
