import csv
import io
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, read_csv

import semrep
from semrep import limits
from semrep.spaces.dense import DenseSpace
from semrep.study import catalog
from semrep.study.stimuli import read_stimuli

ENTRIES = {entry.name: entry for entry in catalog.select("papers")}


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def each_cell(rows, change):
    return [list(map(change, row)) for row in rows]


def workbook(rows):
    with pd.ExcelWriter(data := io.BytesIO()) as book:
        pd.DataFrame([["Notes on the study"]]).to_excel(book, sheet_name="Notes", header=False)
        numeric = each_cell(rows, lambda c: float(c) if c.replace(".", "").isdigit() else c)
        pd.DataFrame(numeric).to_excel(book, header=False, index=False, startrow=2, startcol=1)
    return data.getvalue()


def decimal_comma(cell):
    return cell.replace(".", ",") if cell.replace(".", "").isdigit() else cell


def numbered(rows, corner):
    return [corner + rows[0], *([str(n), *row] for n, row in enumerate(rows[1:], 1))]


VARIANTS = {
    "German Excel": lambda rows: written(
        each_cell(rows, decimal_comma), delimiter=";", lineterminator="\r\n"
    ).encode("cp1252"),
    "byte-order mark": lambda rows: written(rows).encode("utf-8-sig"),
    "Unicode text": lambda rows: written(rows, delimiter="\t").encode("utf-16"),
    "old Mac": lambda rows: written(rows, lineterminator="\r").encode(),
    "title and empty rows": lambda rows: written(
        [["Stimuli, version 2"], [], rows[0], [""] * len(rows[0]), *rows[1:], [], [" "]]
    ).encode(),
    "sep line": lambda rows: ("sep=;\n" + written(rows, delimiter=";")).encode(),
    "capitals and spaces": lambda rows: written(
        each_cell(rows, lambda cell: f" {cell.upper().replace('_RAT', ' RAT')}\u00a0")
    ).encode(),
    "R write.csv": lambda rows: written(numbered(rows, [""]), quoting=csv.QUOTE_ALL).encode(),
    "R write.table": lambda rows: written(
        numbered(rows, []), delimiter=" ", quoting=csv.QUOTE_ALL
    ).encode(),
    "reordered, with extras": lambda rows: written(
        [["id", *row[::-1], ""] for row in rows]
    ).encode(),
    "xlsx": workbook,
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_every_studys_file_reads_the_same_however_it_is_saved(variant):
    for entry in ENTRIES.values():
        path, columns = (
            ROOT / f"stimuli/{entry.about.stimuli or entry.name}.csv",
            entry.study.columns,
        )
        Path("mine").write_bytes(VARIANTS[variant](list(csv.reader(path.read_text().splitlines()))))
        names = [column.name for column in columns if column.kind != "note"]
        clean, saved = (read_stimuli(file, columns, "user").table[names] for file in (path, "mine"))
        pd.testing.assert_frame_equal(saved.reset_index(drop=True), clean.reset_index(drop=True))


@pytest.mark.parametrize("study", ENTRIES)
def test_a_template_runs_as_it_is_and_shows_no_published_value(study, cli):
    file = f"{study}.xlsx" if len(study) % 2 else f"{study}.csv"
    cli("template", study, f"out={file}")
    ours = semrep.run(study, space="lsa").claims.set_index("claim")
    theirs = semrep.run(study, space="lsa", stimuli=file, out="run").claims.set_index("claim")
    assert theirs.estimate.tolist() == pytest.approx(
        ours.estimate[theirs.index].tolist(), nan_ok=True
    )
    assert theirs.published.isna().all() and set(theirs.stimuli_source) == {"user"}
    assert not theirs.published_result.any()
    assert not any("published" in path.read_text() for path in Path("run", study).glob("*.csv"))


def test_words_stay_words_and_extra_columns_come_through():
    words = ["null", "na", "nan", "true", "no", "café"]
    space = DenseSpace(words, [[1, n] for n in range(6)])
    Path("s.csv").write_text(
        "condition,prime,target,distance,List\nsemantic,null,NA,1,007\nsemantic,nan,TRUE,2,NA\n"
        "associated,no,Café,3,\nassociated,B12,no,4,x\n",
        "cp1252",
    )
    result = semrep.run("shelton_martin", space=space, stimuli="s.csv", out="run")
    items = read_csv("run/shelton_martin/items.csv")
    assert items.target.tolist() == ["NA", "TRUE", "Café"]
    assert result.items.List.tolist() == ["007", "NA", ""]
    assert items.distance_given.tolist() == [1, 2, 3] and items.distance[0] == pytest.approx(
        space.distance("null", "na")
    )
    assert result.dropped[["row", "reason"]].to_numpy().tolist() == [[5, "unknown word 'b12'"]]


HEADER = "animal1,animal2,anatomy_rating,behavior_rating\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        ("animal1,aminal2,anatomy_rating,behavior_rating\na,b,1,2", "no column 'animal2'.*aminal2"),
        (HEADER + "a,b,1,2\n\na,,1,2", "row 4, column 'animal2' is empty"),
        (HEADER + "a,b,high,2", "row 2, column 'anatomy_rating': 'high' is not a number"),
        (HEADER + "a,b,1,NA", "row 2, column 'behavior_rating' has no number"),
        (HEADER + 'a,b,"1,234",2', "decimals or thousands"),
        (HEADER + "a,b,1,2\na,b,1,5,2,5", "row 3 has 6 cells"),
        (HEADER + 'a,"b,1,2\nc,d,3,4\n', "never closed"),
        ("Animal 1," + HEADER + "a,a,b,1,2", "'animal1' is there twice"),
    ],
)
def test_errors_name_the_file_row_and_column(content, cause):
    Path("mine.csv").write_text(content)
    with pytest.raises(semrep.SemrepError, match=f"mine.csv.*{cause}"):
        semrep.run("heit_rubenstein", stimuli="mine.csv")


def test_a_wrong_label_gets_a_suggestion(refused):
    Path("s.csv").write_text("condition,prime,target\nsematic,a,b\n")
    assert "Did you mean semantic" in refused("run", "experiment=lund_priming", "stimuli=s.csv")


def test_too_many_rows_are_refused(refused):
    Path("s.csv").write_text(HEADER + "a,b,1,2\n" * (limits.STIMULUS_ROWS + 1))
    assert "limit of 200,000" in refused("run", "experiment=heit_rubenstein", "stimuli=s.csv")


def test_a_template_does_not_replace_a_filled_in_one(cli, refused):
    cli("template", "homonyms")
    Path("homonyms.csv").write_text("my work")
    refused("template", "homonyms")
    assert Path("homonyms.csv").read_text() == "my work"
