// The background load: uses the given share of a core, and catches up whenever it has been held back.
const PAUSE_MS = 5;
const share = Number(process.argv[2]);
const never = new Int32Array(new SharedArrayBuffer(4));
const [startedAt, usedAtStart] = [performance.now(), process.cpuUsage()];

function usedMs(): number {
  const { user, system } = process.cpuUsage(usedAtStart);
  return (user + system) / 1000;
}

for (;;) {
  const due = share * (performance.now() - startedAt);
  while (usedMs() < due);
  Atomics.wait(never, 0, 0, PAUSE_MS);
}
