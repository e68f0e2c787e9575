"""Makes lucide.tsv and LICENSE from the npm package lucide-static.

Usage: python3 make.py "$(npm pack --silent lucide-static@1.94.0)"

Each line of lucide.tsv is an icon's name, its former names, its keywords and its shapes, parted by tabs.
"""

import json
import re
import sys
import tarfile
from pathlib import Path, PurePosixPath


def shapes(svg: str) -> str:
    inside = re.findall(r"<(?!svg|/|!)[^>]*>", svg)
    return "".join(" ".join(shape.split()).replace(" />", "/>") for shape in inside)


def main(package: str) -> None:
    with tarfile.open(package) as archive:
        files = {
            PurePosixPath(member.name): file.read()
            for member in archive
            if (file := archive.extractfile(member))
        }
    root = PurePosixPath("package")
    keywords: dict[str, list[str]] = json.loads(files[root / "tags.json"])
    drawings = {
        path.stem: shapes(svg.decode())
        for path, svg in files.items()
        if path.parent == root / "icons"
    }
    former = {
        name: drawing
        for name, drawing in sorted(drawings.items())
        if name not in keywords
    }
    lines = []
    for name, words in sorted(keywords.items()):
        aliases = [
            alias for alias, drawing in former.items() if drawing == drawings[name]
        ]
        lines.append(
            "\t".join([name, " ".join(aliases), ",".join(words), drawings[name]]) + "\n"
        )
    folder = Path(__file__).parent
    (folder / "lucide.tsv").write_text("".join(lines), encoding="utf-8")
    (folder / "LICENSE").write_bytes(files[root / "LICENSE"])


if __name__ == "__main__":
    main(sys.argv[1])
