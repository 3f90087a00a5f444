"""Fails unless a trace is one that Perfetto takes whole, and prints its slices as JSON.

trace_events.py TRACE.json
"""

import json
import sys
from collections import Counter
from decimal import Decimal
from pathlib import Path

events = json.loads(Path(sys.argv[1]).read_text(), parse_float=Decimal)["traceEvents"]
titles = {
    (event["pid"], event["tid"]): event["args"]["name"] for event in events if event["ph"] == "M"
}
slices = sorted((event for event in events if event["ph"] != "M"), key=lambda event: event["ts"])
ends, arrows = {}, Counter()
for event in slices:
    track = event["pid"], event["tid"]
    assert event["ts"] >= ends.get(track, 0), f"it overlaps the slice before it: {event}"
    ends[track] = event["ts"] + (event["dur"] if event["ph"] == "X" else 0)
    event["process"], event["track"] = titles[event["pid"], 0], titles[track]
    arrows[event.get("bind_id")] += event.get("flow_out", 0) - event.get("flow_in", 0)
assert not any(arrows.values()), "an arrow lacks one of its ends"
print(json.dumps(slices, default=float))
