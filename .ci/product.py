"""Runs a mishu binary on a store of its own."""

import json
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from urllib.request import ProxyHandler, build_opener


class Mishu:
    def __init__(self, binary: Path, folder: str, zone: str) -> None:
        self.binary, self.folder = binary.resolve(), folder
        self.environment = {"HOME": folder, "PORT": "0", "MISHU_TIMEZONE": zone}

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [self.binary, *arguments],
            cwd=self.folder,
            env=self.environment | {"MISHU_LOG": "error"},
            stdout=subprocess.PIPE,
        )

    def run(self, *arguments: str) -> bytes:
        process = self.start(*arguments)
        output, _ = process.communicate()
        if process.returncode:
            sys.exit(f"mishu {arguments} failed")
        return output

    def load(self, records: Iterable[Mapping[str, object]]) -> None:
        Path(self.folder, "in.jsonl").write_text("\n".join(map(json.dumps, records)))
        self.run("import", "in.jsonl")

    def feed(self) -> bytes:
        with self.start("serve") as server:
            try:
                assert server.stdout
                address = server.stdout.readline().decode().strip()
                self.environment["PORT"] = address.rpartition(":")[2]
                link = self.run("calendar").decode().strip()
                with build_opener(ProxyHandler({})).open(link, timeout=30) as response:
                    return bytes(response.read())
            finally:
                server.terminate()
