"""Reads Avro data files by the specification, without decant."""

import bz2
import io
import json
import struct
import zlib
from decimal import Decimal


def read_long(stream):
    bits = shift = 0
    while True:
        byte = stream.read(1)[0]
        bits |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            return (bits >> 1) ^ -(bits & 1)


def read_bytes(stream):
    return stream.read(read_long(stream))


def read_value(stream, kind):
    if isinstance(kind, list):
        return read_value(stream, kind[read_long(stream)])
    if isinstance(kind, dict):
        assert kind["logicalType"] == "decimal"
        unscaled = int.from_bytes(read_bytes(stream), "big", signed=True)
        return Decimal(f"{unscaled}E-{kind['scale']}")
    return {
        "null": lambda: None,
        "boolean": lambda: stream.read(1) == b"\1",
        "int": lambda: read_long(stream),
        "long": lambda: read_long(stream),
        "float": lambda: struct.unpack("<f", stream.read(4))[0],
        "double": lambda: struct.unpack("<d", stream.read(8))[0],
        "bytes": lambda: read_bytes(stream),
        "string": lambda: read_bytes(stream).decode(),
    }[kind]()


def read_avro(path):
    """The schema, the codec's name and the rows."""
    file = io.BytesIO(path.read_bytes())
    assert file.read(4) == b"Obj\1"
    metadata = {}
    while count := read_long(file):
        for _ in range(count):
            key = read_bytes(file).decode()
            metadata[key] = read_bytes(file).decode()
    sync = file.read(16)
    schema, codec = json.loads(metadata["avro.schema"]), metadata["avro.codec"]
    unpack = {"null": bytes, "deflate": lambda b: zlib.decompress(b, -15), "bzip2": bz2.decompress}
    rows = []
    while file.tell() < path.stat().st_size:
        count = read_long(file)
        block = io.BytesIO(unpack[codec](read_bytes(file)))
        assert file.read(16) == sync
        for _ in range(count):
            rows.append(tuple(read_value(block, field["type"]) for field in schema["fields"]))
        assert not block.read()
    return schema, codec, rows
