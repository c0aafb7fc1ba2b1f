"""Entry point. The scheduler calls run() once a night. See README.md."""
import json
import os

from settle.book import Book

HERE = os.path.dirname(os.path.abspath(__file__))
_books = {}


def load_config():
    with open(os.path.join(HERE, "config", "job.json")) as f:
        return json.load(f)


def open_book(state_dir):
    if state_dir not in _books:
        book = Book(load_config())
        for name in sorted(os.listdir(state_dir)):
            if name.startswith("night-"):
                with open(os.path.join(state_dir, name)) as f:
                    book.step(json.load(f))
        _books[state_dir] = book
    return _books[state_dir]


def run(night, state_dir):
    path = os.path.join(state_dir, "night-%s.json" % night["run_date"])
    if os.path.exists(path):
        return {"submissions": [], "adjustments": []}
    batch = open_book(state_dir).step(night)
    with open(path, "w") as f:
        f.write(json.dumps(night))
    return batch
