"""What the tests of runs on a cluster share."""

import csv
import io
import random

FIELDS = [
    {"name": "id", "type": "integer"},
    "shop",
    {"name": "units", "type": "integer"},
    {"name": "price", "type": "number"},
    {"name": "tax", "type": "decimal"},
    "note",
]


def sales_csv(rows, notes=("plain", "with, comma", 'a "quote"', ""), line_end="\n", seed=1):
    chance = random.Random(seed)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator=line_end)
    writer.writerow(["id", "shop", "units", "price", "tax", "note"])
    for number in range(rows):
        shop = chance.choice([f"shop {chance.randrange(40)}", f"Shop {chance.randrange(9)}", ""])
        amounts = [chance.randrange(100), chance.randrange(10**6) / 1000, f"{number % 7}.50"]
        writer.writerow([number, shop, *amounts, chance.choice(notes)])
    return text.getvalue()


def shops_csv():
    return "shop,town\n" + "".join(f"shop {n},town {n % 6}\n" for n in range(45, 5, -1))


def read(file="sales.csv", **options):
    return {"read_csv": {"file": file, "fields": FIELDS, **options}, "name": "sales"}


SHOPS = {"read_csv": {"file": "shops.csv", "fields": ["shop", "town"]}, "name": "shops"}


def group(*functions, step="group", by="shop", field="units"):
    aggregates = [{"name": each, "function": each, "field": field} for each in functions]
    return {step: {"by": by, "aggregates": aggregates}}


def join(kind):
    return [
        SHOPS,
        {"sort": "shop", "name": "right"},
        read(),
        {"sort": "shop", "name": "left"},
        {"merge_join": {"left": "left", "right": "right", "keys": "shop", "type": kind}},
    ]


# Each ends in the step whose rows are written.
PIPELINES = {
    "filter": [read(), {"filter": "units >= 50"}],
    "group": [read(), group("sum", "count", "min", "max", "first_row", "last_row")],
    "group of numbers": [read(), group("sum", "average", "median", field="price")],
    "sort": [read(), {"sort": [{"name": "shop", "ignore_case": True}, "units"]}],
    "join": join("full"),
    "lookup": [SHOPS, read(), {"lookup": {"table": "shops", "keys": "shop", "values": "town"}}],
}


def joined_parts(folder):
    """The bytes of a folder's CSV parts, with the header once."""
    parts = [path.read_bytes() for path in sorted(folder.iterdir())]
    header = parts[0].partition(b"\n")[0]
    assert all(part.partition(b"\n")[0] == header for part in parts)
    return b"".join([header + b"\n", *(part.partition(b"\n")[2] for part in parts)])


def counts(report):
    keys = ("name", "status", "read", "written", "input", "output", "rejected")
    return [[step[key] for key in keys] for step in report["steps"]]
