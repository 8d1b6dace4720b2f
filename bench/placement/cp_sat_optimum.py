"""Tries to prove the least makespan with OR-Tools CP-SAT.

Reads {times, start, seconds}, where `start` is each task's node in a known placement. Prints {nodeOf, bound}.
"""

import json
import sys
from collections import Counter, defaultdict

from ortools.sat.python import cp_model

# Times are rounded down to this many parts of the known makespan, so the bound holds for the true ones.
PARTS = 100_000

request = json.load(sys.stdin)
times, start = request["times"], request["start"]
nodes = range(len(times[0]))
unit = max(sum(row[node] for row, at in zip(times, start) if at == node) for node in nodes) / PARTS

# Identical tasks share one count for each node, so that no order among them is tried.
groups = defaultdict(list)
for task, row in enumerate(times):
    groups[tuple(int(time / unit) for time in row)].append(task)

model = cp_model.CpModel()
makespan = model.new_int_var(max(map(min, groups)), PARTS, "makespan")
counts = {}
for row, tasks in groups.items():
    known = Counter(start[task] for task in tasks)
    counts[row] = {
        node: model.new_int_var(0, min(len(tasks), PARTS // max(row[node], 1)), "") for node in nodes if row[node] <= PARTS
    }
    model.add(sum(counts[row].values()) == len(tasks))
    for node, count in counts[row].items():
        model.add_hint(count, known[node])
loads = [sum(row[node] for row, tasks in groups.items() for task in tasks if start[task] == node) for node in nodes]
model.add_hint(makespan, max(loads))
for node in nodes:
    model.add(sum(row[node] * counts[row][node] for row in groups if node in counts[row]) <= makespan)
model.minimize(makespan)

solver = cp_model.CpSolver()
solver.parameters.max_time_in_seconds = request["seconds"]
solver.parameters.num_workers = 1
solver.parameters.linearization_level = 2
solver.parameters.relative_gap_limit = 1e-4
node_of = list(start)
if solver.solve(model) in (cp_model.OPTIMAL, cp_model.FEASIBLE):
    for row, tasks in groups.items():
        chosen = [node for node, count in counts[row].items() for _ in range(solver.value(count))]
        for task, node in zip(tasks, chosen):
            node_of[task] = node
print(json.dumps({"nodeOf": node_of, "bound": solver.best_objective_bound * unit}))
