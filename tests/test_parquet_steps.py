"""read_parquet and write_parquet, against DuckDB."""

from copied_files import duckdb


def test_values_are_written_exactly_and_read_back(decant):
    decant.write(
        "in.csv",
        "n,price,day,at,ok,zip\n1,2.50,2024-02-29,2001-02-03 04:05:06,true,007\n,0.125,,,,\n",
    )
    berlin = {"TZ": "Europe/Berlin"}
    written = decant.run(
        {"steps": [{"read_csv": "in.csv"}, {"write_parquet": "t/a.parquet"}]}, env=berlin
    )
    assert duckdb(decant, "FROM 't/a.parquet'") == [
        (1, "2.500", "2024-02-29", "2001-02-03 04:05:06", "true", "007"),
        (None, "0.125", None, None, None, None),
    ]
    decant.write("t/_SUCCESS", "")
    read = decant.run({"steps": [{"read_parquet": "t"}]}, env=berlin)
    assert read.fields["read_parquet"] == written.fields["read_csv"]
    assert read.rows["read_parquet"][0][2:] == written.rows["read_csv"][0][2:]


def test_kettles_types_defaults_and_rounding(decant):
    decant.write("in.csv", "n,x\n,1.005\n")
    fields = [
        {"name": "n", "column": "id", "type": "int32", "nullable": False, "default": "7"},
        {"name": "x", "type": "decimal", "precision": 5, "scale": 2},
    ]
    write = {
        "file": "a",
        "extension": "parquet",
        "fields": fields,
        "compression": "none",
        "overwrite": False,
    }
    read = {
        "file": "in.csv",
        "fields": [{"name": "n", "type": "integer"}, {"name": "x", "type": "decimal"}],
    }
    decant.write(
        "job.yaml", {"behaviour": "kettle", "steps": [{"read_csv": read}, {"write_parquet": write}]}
    )
    decant("convert", "job.yaml", "job.ktr")
    decant.run("job.ktr")
    assert duckdb(decant, "SELECT id, typeof(id), x FROM 'a.parquet'") == [(7, "INTEGER", "1.01")]
    assert duckdb(decant, "SELECT DISTINCT compression FROM parquet_metadata('a.parquet')") == [
        ("UNCOMPRESSED",)
    ]
    assert "is there already" in decant.run("job.ktr", status=1).log


def test_without_kettles_behaviour_nothing_is_rounded(decant):
    decant.write("in.csv", "x\n1.005\n")
    write = {"file": "a.parquet", "fields": [{"name": "x", "type": "decimal", "scale": 2}]}
    assert (
        "1.005"
        in decant.run({"steps": [{"read_csv": "in.csv"}, {"write_parquet": write}]}, status=1).log
    )


def test_files_whose_types_differ_need_a_field_list(decant):
    duckdb(decant, "COPY (SELECT 1 AS n) TO 'a.parquet'")
    duckdb(decant, "COPY (SELECT 1.5::double AS n) TO 'b.parquet'")
    assert (
        "in the first file" in decant.run({"steps": [{"read_parquet": "*.parquet"}]}, status=1).log
    )
    options = {"files": "*.parquet", "fields": [{"name": "m", "column": "n", "type": "number"}]}
    assert decant.run({"steps": [{"read_parquet": options}]}).rows["read_parquet"] == [[1], [1.5]]


def test_a_float_is_read_as_a_number_that_narrows_to_it_again(decant):
    # The double nearest to this float's shortest digits is nearer to the next float.
    floats = "(VALUES ('7.038531e-26'::FLOAT), ('1.1'::FLOAT)) AS floats(x)"
    duckdb(decant, f"COPY (FROM {floats}) TO 'a.parquet'")
    write = {"file": "b.parquet", "fields": [{"name": "x", "type": "float"}]}
    decant.run({"steps": [{"read_parquet": "a.parquet"}, {"write_parquet": write}]})
    assert duckdb(decant, "FROM 'b.parquet'") == duckdb(decant, "FROM 'a.parquet'")
