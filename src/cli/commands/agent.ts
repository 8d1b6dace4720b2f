import os from 'node:os';
import type { Command } from 'commander';
import { runAgent } from '../../sdk/worker/agent.ts';
import { connectionOf, onStopSignal, secondsBetween } from '../daemon.ts';
import { type RemoteOptions, remoteCommand } from '../remote.ts';

type Options = RemoteOptions & { host: string; id?: string; interval?: number; disk: string };

export function register(program: Command): void {
  remoteCommand(program, 'agent', "report this machine's speed, its load, and Storm's part in it")
    .option('--host <name>', 'the name that schedulers know this machine by', os.hostname())
    .option('--id <id>', 'tells apart several agents on one host (default: the host)')
    .option('--interval <seconds>', 'the time between reports (default: 5)', secondsBetween(100, 300_000))
    .option('--disk <folder>', 'a folder on the disk to measure', '.')
    .action(async ({ host, id = host, interval = 5000, disk, ...remote }: Options) => {
      const server = connectionOf(remote, 'agent');
      const stop = new AbortController();
      onStopSignal(() => stop.abort());
      server.log(`Reporting the load of "${id}" every ${interval / 1000} s (Ctrl+C stops it).`);
      await runAgent({ ...server, id, host, intervalMs: interval, folder: disk, signal: stop.signal });
    });
}
