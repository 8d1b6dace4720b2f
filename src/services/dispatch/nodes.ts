import type { Engine } from '../../engine/engine.ts';
import { MAX_WORKER_NODES } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { Reader } from '../../storage/database.ts';
import { type Page, type PageRequest, pageOf } from '../../storage/page.ts';
import type { HostLoad } from './protocol.ts';
import { type NodeRow, nodes } from './tables.ts';

/** Until it has been silent this long, a node's name belongs to the user who reports it. */
const NODE_NAME_HELD_MS = 600_000;

export type NodeLoad = HostLoad & { id: string; host: string; reportedAt: number };

export function reportNode(
  engine: Engine,
  owner: string,
  { id, host, ...load }: Omit<NodeLoad, 'reportedAt'>,
): Promise<void> {
  return engine.submit({ locks: [`node ${id}`] }, async (work) => {
    const [known] = await work.all<NodeRow>('SELECT * FROM nodes WHERE id = ?', id);
    if (known && known.owner !== owner && work.now < known.seen_at + NODE_NAME_HELD_MS)
      throw new Refusal('conflict', `Another user's agent reports the node "${id}". Choose another id.`);
    if (!known && (await work.all('SELECT 1 FROM nodes LIMIT 1 OFFSET ?', MAX_WORKER_NODES - 1)).length > 0)
      throw new Refusal('too-large', `There may be ${MAX_WORKER_NODES} nodes.`);
    work.changes.put(nodes, { id, owner, host, seen_at: work.now, load: JSON.stringify(load) });
  });
}

export async function listNodes(reader: Reader, { limit, cursor = '' }: PageRequest): Promise<Page<NodeLoad>> {
  const rows = await reader.all<NodeRow>('SELECT * FROM nodes WHERE id > ? ORDER BY id LIMIT ?', cursor, limit + 1);
  const items = rows.map(({ id, host, load, seen_at }) => ({ id, host, ...JSON.parse(load), reportedAt: seen_at }));
  return pageOf<NodeLoad>(items, limit, ({ id }) => id);
}
