import { setTimeout as sleep } from 'node:timers/promises';
import { Connection, type ConnectionOptions } from './connection.ts';
import { HostMeter } from './load/host-meter.ts';
import { FIRST_READING_MS } from './load/meter.ts';

export type AgentOptions = ConnectionOptions & {
  id: string;
  host: string;
  intervalMs: number;
  folder: string;
  signal: AbortSignal;
};

/** Reports this machine's load until `signal` aborts. Rejects if the server refuses a report. */
export async function runAgent({ id, host, intervalMs, folder, signal, ...server }: AgentOptions): Promise<void> {
  const connection = new Connection(server);
  const meter = new HostMeter(folder);
  try {
    for (let pauseMs = Math.min(FIRST_READING_MS, intervalMs); ; pauseMs = intervalMs) {
      await sleep(pauseMs, undefined, { signal });
      await connection.attempt('PUT', `/nodes/${encodeURIComponent(id)}`, { host, ...meter.read() }, { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
