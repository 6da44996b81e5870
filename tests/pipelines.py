"""Pieces of YAML pipelines that the database tests share."""


def rows(fields, data, **more):
    """A source of fixed rows. Its fields are given as "id integer, name string"."""
    pairs = (each.split() for each in fields.split(", "))
    declared = [{"name": name, "type": kind} for name, kind in pairs]
    return {"rows": {"fields": declared, "data": [list(row) for row in data]}, **more}


def numbers(count, first=1, **more):
    """A source with the Integer field `id`, counting up."""
    return rows("id integer", [[n] for n in range(first, first + count)], **more)


def on(database, step, name=None, beside=None, **options):
    """A step that uses the database. `beside` holds keys such as `from` and `on_error`."""
    named = {"name": name} if name else {}
    return {step: {"connection": database.url, **options}, **named, **(beside or {})}


def steps(*items, kettle=False, **more):
    return {**({"behaviour": "kettle"} if kettle else {}), **more, "steps": list(items)}
