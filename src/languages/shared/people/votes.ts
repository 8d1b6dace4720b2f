import { sha256 } from '../../../kernel/hash.ts';
import type { JsonObject } from '../../../kernel/json.ts';
import { Refusal } from '../../../kernel/refusal.ts';

/** The choices that were made most often or, with -1, least often, and how often. Each language settles a tie its way. */
export function leadersOf(choices: readonly string[], direction: 1 | -1 = 1): { leaders: string[]; votes: number } {
  const counts = new Map<string, number>();
  for (const choice of choices) counts.set(choice, (counts.get(choice) ?? 0) + 1);
  const [votes = 0] = [...counts.values()].sort((a, b) => direction * (b - a));
  return { leaders: [...counts.keys()].filter((choice) => counts.get(choice) === votes), votes };
}

export function twinRefusal(person: string, twin: string): Refusal {
  const message = `"${person}" counts as the same person as "${twin}", who has voted here or may not. Delegate the task, or ask an administrator to mend the two accounts.`;
  return new Refusal('conflict', message, { reason: 'twin', person: twin });
}

/** The history lists a role of up to this many at every decision, and a larger one only when it has changed. */
const MAX_REPEATED_MEMBERS = 20;

/** What a decision's event says of its role, and the digest to give as `listed` at the step's next decision. */
export function listMembers(
  role: string,
  members: readonly string[],
  listed?: string,
): { event: JsonObject; digest?: string } {
  const digest = members.length > MAX_REPEATED_MEMBERS ? digestOf(role, members) : undefined;
  return { event: digest && digest === listed ? { role } : { role, members: [...members] }, digest };
}

const digests = new WeakMap<readonly string[], { role: string; digest: string }>();

function digestOf(role: string, members: readonly string[]): string {
  const known = digests.get(members);
  const digest = known?.role === role ? known.digest : sha256(JSON.stringify([role, members]));
  digests.set(members, { role, digest });
  return digest;
}
