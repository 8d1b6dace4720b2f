import { z } from 'zod';
import type { Work } from '../../engine/work.ts';
import type { Table } from '../../storage/changes.ts';
import type { Reader } from '../../storage/database.ts';
import { type Page, type PageRequest, pageOf } from '../../storage/page.ts';

/** A cluster's name and a topology's id together make a page cursor, so they are short and printable. */
const MAX_CLUSTER_CHARACTERS = 100;
const MAX_TOPOLOGY_ID_CHARACTERS = 300;
const printable = z.string().regex(/^[^\p{Cc}\p{Cs}]+$/u, 'must be printable text');

const useSchema = z.strictObject({
  workers: z.int().min(0),
  executors: z.int().min(0),
  load: z.number().min(0).describe('What the topology needs there over what it can have, of its scarcest resource.'),
});

const topologySchema = z.strictObject({
  id: printable.max(MAX_TOPOLOGY_ID_CHARACTERS),
  name: z.string(),
  state: z
    .enum(['steady', 'watching', 'ready', 'failed'])
    .describe('Nothing is worth changing, a gain has yet to last, the plan is due, or there is no plan.'),
  status: z.string().describe("What Storm shows as the topology's scheduler status."),
  algorithm: z.string(),
  predictedGain: z.number().min(0).max(1).describe('The share by which the plan lowers the highest load.'),
  restarts: z.int().min(0).describe('How many workers the plan stops.'),
  supervisors: z.array(
    z.strictObject({
      id: z.string(),
      host: z.string(),
      availableCores: z.number().min(0),
      speed: z.number().positive().optional().describe("How fast its cores are, over the average host's."),
      current: useSchema,
      planned: useSchema,
    }),
  ),
});

const clusterShape = { cluster: printable.max(MAX_CLUSTER_CHARACTERS), mode: z.enum(['apply', 'advise']) };
export const stormReportSchema = z.strictObject({ ...clusterShape, topologies: z.array(topologySchema) });
export const stormPlanSchema = topologySchema.extend(clusterShape);

type StormPlan = z.output<typeof stormPlanSchema>;
type PlanRow = { id: string; cluster: string; reported_at: number; plan: string };
const stormPlans: Table<PlanRow, 'id'> = { name: 'storm_plans', key: ['id'] };

/** A report lists all of a cluster's topologies, so one that it leaves out has been killed. */
export async function saveStormReport(work: Work, report: z.output<typeof stormReportSchema>): Promise<void> {
  const { cluster, mode, topologies } = report;
  await work.lock([`storm ${cluster}`]);
  const earlier = await work.all<{ id: string }>('SELECT id FROM storm_plans WHERE cluster = ?', cluster);
  for (const row of earlier) work.changes.remove(stormPlans, row);
  for (const topology of topologies) {
    const plan = JSON.stringify({ ...topology, cluster, mode });
    work.changes.put(stormPlans, { id: `${cluster}\t${topology.id}`, cluster, reported_at: work.now, plan });
  }
}

export async function listStormPlans(
  reader: Reader,
  { limit, cursor = '' }: PageRequest,
): Promise<Page<StormPlan & { reportedAt: number }>> {
  const rows = await reader.all<PlanRow>(
    'SELECT * FROM storm_plans WHERE id > ? ORDER BY id LIMIT ?',
    cursor,
    limit + 1,
  );
  const { items, next } = pageOf(rows, limit, ({ id }) => id);
  return { items: items.map((row) => ({ ...(JSON.parse(row.plan) as StormPlan), reportedAt: row.reported_at })), next };
}
