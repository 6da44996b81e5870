"""A file of 1 GB to and from the cluster that DECANT_TEST_WEBHDFS names, beside curl."""

from __future__ import annotations

import os
from urllib.parse import urlsplit

from workloads import Workload


def hdfs_workloads() -> list[Workload]:
    if "DECANT_TEST_WEBHDFS" not in os.environ:
        return []
    cluster = os.environ["DECANT_TEST_WEBHDFS"]
    url, path = urlsplit(cluster), f"/decant_bench_{os.getpid()}"

    def curl(operation: str, flags: str = "") -> str:
        address = f"http://{url.hostname}:{url.port}/webhdfs/v1{path}"
        return f"curl -fsSL {flags} '{address}?user.name={url.username}&op={operation}'"

    def copying(source: str, target: str) -> dict[str, object]:
        return {"copy_files": {"files": [{"from": source, "to": target}], "to_file": True}}

    make = "head -c 1G /dev/urandom > large"
    put = curl("CREATE&overwrite=true", "-T large")
    clean_up = f"rm -f large out.csv; {curl('DELETE', '-X DELETE')}"
    return [
        Workload(
            "hdfs-write",
            copying("large", cluster + path),
            "curl",
            put,
            prepare=make,
            checksum=curl("GETFILECHECKSUM"),
            clean_up=clean_up,
        ),
        Workload(
            "hdfs-read",
            copying(cluster + path, "out.csv"),
            "curl",
            curl("OPEN", "-o out.csv"),
            prepare=f"{make} && {put}",
            checksum="cksum out.csv",
            clean_up=clean_up,
        ),
    ]
