import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { HostMeter } from '../../../src/sdk/worker/load/host-meter.ts';

type Files = Record<string, string>;
const GROUPS = '/sys/fs/cgroup';

/** Reads a made-up machine whose files change from `before` to `after` in one second. */
function measure(fixed: Files, before: Files = {}, after: Files = {}) {
  let [files, now] = [{ '/proc/stat': stat([0, 0], [0, 0], [0, 0], [0, 0]), ...before } as Files, 0];
  const meter = new HostMeter('.', {
    read: (path) => files[path] ?? fixed[path] ?? '',
    list: () => [...new Set(Object.keys(files).map((path) => path.split('/')[2]!))],
    nowMs: () => now,
    memory: () => ({ total: 8000, available: 6000 }),
  });
  [files, now] = [{ '/proc/stat': stat([100, 0], [50, 50], [0, 100], [0, 100]), ...after }, 1000];
  return meter.read();
}

function stat(...cores: [busy: number, idle: number][]) {
  return `cpu  1 2 3 4 5 6 7 8\n${cores.map(([busy, idle], core) => `cpu${core} ${busy} 0 0 ${idle} 0 0 0 0 ${busy} 0\n`).join('')}`;
}

test('with no limits it measures the whole machine', () => {
  expect(measure({})).toMatchObject({ cores: 4, free: { cpu: 0.625, memory: 0.75, network: 1 } });
});

test.each([
  ['0', 1, 0],
  ['0-1', 2, 0.25],
  ['1,3', 2, 0.75],
])('pinned to %s, it sees only those cores', (list, cores, cpu) => {
  const status = `Cpus_allowed:\tf\nCpus_allowed_list:\t${list}\n`;
  expect(measure({ '/proc/self/status': status })).toMatchObject({ cores, free: { cpu } });
});

test("under cgroup v2 the tightest limit counts, a parent's too, and idle cache is free", () => {
  const usage = (microseconds: number) => ({ [`${GROUPS}/pod/cpu.stat`]: `usage_usec ${microseconds}\nuser_usec 1\n` });
  const fixed = {
    '/proc/self/cgroup': '0::/pod/app\n',
    [`${GROUPS}/pod/cpu.max`]: '50000 100000\n',
    [`${GROUPS}/pod/app/cpu.max`]: 'max 100000\n',
    [`${GROUPS}/pod/memory.max`]: 'max\n',
    [`${GROUPS}/pod/app/memory.max`]: '1000\n',
    [`${GROUPS}/pod/app/memory.current`]: '900\n',
    [`${GROUPS}/pod/app/memory.stat`]: 'active_file 50\ninactive_file 200\n',
  };
  expect(measure(fixed, usage(1e6), usage(1.4e6))).toMatchObject({ cores: 0.5, free: { cpu: 0.2, memory: 0.3 } });
});

test("under cgroup v1 it finds the container's group at the root, and a busy host caps a quota", () => {
  const usage = (nanoseconds: number) => ({ [`${GROUPS}/cpuacct/cpuacct.usage`]: `${nanoseconds}\n` });
  const fixed = {
    '/proc/self/cgroup': '4:memory:/docker/abc\n3:cpuset:/\n2:cpu,cpuacct:/docker/abc\n',
    [`${GROUPS}/cpu/cpu.cfs_quota_us`]: '300000\n',
    [`${GROUPS}/cpu/cpu.cfs_period_us`]: '100000\n',
    [`${GROUPS}/memory/memory.limit_in_bytes`]: '9223372036854771712\n',
    [`${GROUPS}/memory/memory.usage_in_bytes`]: '500\n',
  };
  expect(measure(fixed, usage(0), usage(1.5e9))).toMatchObject({ cores: 3, free: { cpu: 0.5, memory: 0.75 } });
  expect(measure(fixed, usage(0), usage(0)).free.cpu).toBe(0.833);
});

test('the network is as free as the busiest direction of its busiest link', () => {
  const traffic = (lo: number, received: number, sent: number) => ({
    '/proc/net/dev': `Inter-| Receive\n    lo: ${lo} 0 0 0 0 0 0 0 ${lo} 0\n  eth0:${received} 1 0 0 0 0 0 0 ${sent} 1\n`,
  });
  const [before, after] = [traffic(0, 0, 0), traffic(1e12, 1e6, 5e6)];
  expect(measure({ '/sys/class/net/eth0/speed': '100\n' }, before, after)).toMatchObject({
    networkMbps: 100,
    free: { network: 0.6 },
  });
  expect(measure({ '/sys/class/net/eth0/speed': '-1\n' }, before, after).free.network).toBe(0.96);
});

const WORKER = ['org.apache.storm.daemon.worker.Worker', 'words-1-7', 'node-a', '6628', '6700', 'id'];

function running(
  id: number,
  { name = 'java', parent = 1, ticks = 0, reaped = 0, started = 5, args = WORKER, bytes = -1 },
) {
  return {
    [`/proc/${id}/stat`]: `${id} (${name}) S ${parent} 0 0 0 0 0 0 0 0 0 ${ticks / 2} ${ticks / 2} ${reaped} 0 20 0 1 0 ${started} 0\n`,
    [`/proc/${id}/cmdline`]: `${[name, '-cp', 'x', ...args].join('\0')}\0`,
    [`/proc/${id}/status`]: 'VmRSS:\t 999999 kB\nRssAnon:\t  102400 kB\n',
    [`/proc/${id}/io`]: bytes < 0 ? '' : `rchar: ${bytes}\nwchar: ${bytes / 2}\n`,
  };
}

test("a topology's load is that of its workers and of what they started, and of nothing else", () => {
  const machine = (seconds: number) => ({
    ...running(10, { ticks: 1000 + 50 * seconds, bytes: 0 }),
    ...running(11, { name: 'a) (b', parent: 10, args: [], ticks: 20 * seconds, bytes: 0 }),
    ...running(12, { args: WORKER.with(1, 'other-2-8'), ticks: 10 * seconds, bytes: 1e6 * seconds }),
    ...running(13, { args: ['org.apache.storm.daemon.supervisor.Supervisor'], ticks: 90 * seconds }),
    ...running(14, { name: 'grep', ticks: 90 * seconds }),
  });
  expect(measure({}, machine(1), machine(2)).stormWorkers).toEqual([
    { topology: 'words-1-7', supervisor: 'node-a', cores: 0.7, memoryMb: 200 },
    { topology: 'other-2-8', supervisor: 'node-a', cores: 0.1, memoryMb: 100, networkMbps: 8 },
  ]);
});

test('children that ended between two readings count, and count once', () => {
  const before = { ...running(10, {}), ...running(11, { name: 'convert', parent: 10, args: [], ticks: 500 }) };
  expect(measure({}, before, running(10, { reaped: 560 })).stormWorkers).toMatchObject([{ cores: 0.6 }]);
});

test("a new worker that has an old one's process id counts from its own start", () => {
  const [before, after] = [running(10, { ticks: 9000 }), running(10, { ticks: 30, started: 6 })];
  expect(measure({}, before, after).stormWorkers).toMatchObject([{ cores: 0.3 }]);
});

test.runIf(process.platform === 'linux')(
  'it finds a real process that was started as Storm starts a worker',
  async () => {
    const folder = mkdtempSync(join(tmpdir(), 'leafcutter-'));
    symlinkSync('/bin/sh', join(folder, 'java'));
    const worker = spawn(join(folder, 'java'), ['-c', 'while :; do :; done', ...WORKER]);
    onTestFinished(() => {
      worker.kill();
      rmSync(folder, { recursive: true });
    });
    const meter = new HostMeter();
    const own = () => meter.read().stormWorkers!.find(({ topology }) => topology === 'words-1-7');
    await expect.poll(() => own()?.cores, { interval: 200, timeout: 20_000 }).toBeGreaterThan(0);
    expect(own()).toMatchObject({ supervisor: 'node-a', networkMbps: 0 });
    expect(meter.read().speed).toBeGreaterThan(0);
  },
);
