"""A sequence step that takes its numbers from a database."""


def numbering(url, **sequence):
    return {
        "steps": [{"generate": 5}, {"sequence": {"field": "id", "connection": url, **sequence}}]
    }


def test_takes_one_value_for_each_row(decant, postgres):
    postgres("CREATE SCHEMA sales")
    postgres("""CREATE SEQUENCE sales."order's id" START 10 INCREMENT 2""")
    pipeline = numbering(postgres.url, schema="sales", sequence="order's id")
    outcome = decant.run(pipeline, env={"DECANT_BATCH_ROWS": "3"})
    assert outcome.rows["sequence"] == [[10], [12], [14], [16], [18]]
    assert postgres("""SELECT last_value FROM sales."order's id" """) == [(18,)]


def test_names_a_sequence_that_is_missing(decant, postgres):
    assert "no_such" in decant.run(numbering(postgres.url, sequence="no_such"), status=1).log


def test_refuses_a_database_without_sequences(decant, sqlite):
    assert "has no sequences" in decant.run(numbering(sqlite.url, sequence="s"), status=1).log
