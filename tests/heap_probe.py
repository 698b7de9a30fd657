"""Runs inside a server: on SIGUSR1, say what in its heap holds a marker.

Automatic collection is off, so text that only a reference cycle keeps alive is found too.
"""

import gc
import json
import signal
import sys
from pathlib import Path

HALVES = ("geheim", "wort")  # the whole marker must not be in this module


def holders():
    text = "".join(HALVES)
    markers = {str: text, bytes: text.encode(), bytearray: text.encode()}
    seen, found = {id(markers), id(text), *map(id, markers.values())}, []
    seen.add(id(found))
    gc.unfreeze()  # or what was there at the start would not be listed
    waiting = [(None, one) for one in gc.get_objects()]
    for frame in sys._current_frames().values():
        while frame and frame.f_code.co_filename != __file__:
            waiting += [(frame, value) for value in frame.f_locals.values()]
            frame = frame.f_back
    while waiting:
        holder, one = waiting.pop()
        if id(one) not in seen:
            seen.add(id(one))
            if type(one) in markers and markers[type(one)] in one.lower():
                found.append(f"{one[:60]!r} in {holder!r:.200}")
            keys = list(one) if type(one) is dict else []  # the collector skips string keys
            waiting += [(one, inner) for inner in gc.get_referents(one) + keys]
    return found


def install():
    def report(*_):
        Path("heap.partial").write_text(json.dumps(holders()))
        Path("heap.partial").rename("heap.json")

    gc.disable()
    signal.signal(signal.SIGUSR1, report)
