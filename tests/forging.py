"""Model and project files that were changed on purpose, with their checksums put right."""

import hashlib
import io
import json
import zipfile

import numpy as np

from saracura.storage import archive


def rewrite(path, change, checksum=True):
    """Let `change` alter the contents and the other members, and pack them again."""
    with zipfile.ZipFile(path) as packed:
        members = {name: packed.read(name) for name in packed.namelist()}
    contents = json.loads(members[archive.CONTENTS])
    change(contents, members)
    members[archive.CONTENTS] = json.dumps(contents).encode()
    if checksum:
        del members[archive.CHECKSUM]
        members[archive.CHECKSUM] = hashlib.sha256(b"".join(members.values())).hexdigest()
    with zipfile.ZipFile(path, "w") as packed:
        for name, content in members.items():
            packed.writestr(name, content)


def change_array(members, name, change):
    np.save(buffer := io.BytesIO(), change(np.load(io.BytesIO(members[name]))))
    members[name] = buffer.getvalue()


ARRAY_CHANGES = [
    lambda values: values[:-1],
    lambda values: values[:0],
    lambda values: values[..., :1],
    lambda values: values.T,
    lambda values: values[None],
    lambda values: np.concatenate([values, values]),
    lambda values: values + np.ones(1, values.dtype),
    lambda values: np.full(values.shape, -5).astype(values.dtype),
    lambda values: np.full(values.shape, 10**6).astype(values.dtype),
    lambda values: values[::-1],
]


def forge(path, random):
    """Change one array or one field at random, and say which."""
    told = []

    def change(contents, members):
        objects = contents["objects"]
        entry = random.choice([each for each in objects if each.get("fields")])
        fields = entry["fields"]
        key = random.choice(list(fields))
        value = fields[key]
        told.append(f"{entry.get('tag') or entry.get('type')}.{key}")
        if isinstance(value, dict) and "object" in value:
            held = objects[value["object"]]
            if "array" in held:
                change_array(members, held["array"], random.choice(ARRAY_CHANGES))
            else:
                alike = [i for i, each in enumerate(objects) if each.get("tag") == held.get("tag")]
                fields[key] = {"object": random.choice(alike)}
        elif isinstance(value, list):
            fields[key] = random.choice([value[:-1], value[::-1], value * 2, []])
        elif isinstance(value, bool):
            fields[key] = not value
        elif isinstance(value, int | float):
            fields[key] = random.choice([0, -1, value + 1, 1000])
        else:
            fields[key] = random.choice(["", "other", None, 0])

    rewrite(path, change)
    return told[0]
