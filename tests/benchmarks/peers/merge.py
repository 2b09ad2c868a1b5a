"""Adds up a directory's snapshots; prints the number of keys and the total."""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path


def main() -> None:
    groups: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for path in Path(sys.argv[1]).glob("*.json"):
        for group in json.loads(path.read_bytes())["groups"]:
            counts = groups[group["category"], group["kind"], group["module"]]
            for record in group["records"]:
                counts[record["key"]] += record["count"]
    keys = sum(len(counts) for counts in groups.values())
    print(keys, sum(counts.total() for counts in groups.values()))


if __name__ == "__main__":
    main()
