import { leadersOf } from '../../shared/people/votes.ts';
import type { PeopleStep } from '../flow.ts';
import type { Visit, Vote } from '../state.ts';
import type { Roster, Seat } from './roster.ts';

/** Either the action by which the step is left, or whom to ask now and whether they could ever be enough. */
type Tally = { action: string } | { ask: readonly Seat[]; shortage: boolean };

export function tally(step: PeopleStep, visit: Visit, { pending, hasAuthority }: Roster): Tally {
  const { mode, forward } = step;
  const counted = visit.votes.filter(({ extra }) => !extra);
  const ayes = counted.filter(({ action }) => action === forward).length;
  const undecided = pending.reduce((count, { extra }) => (extra ? count : count + 1), 0);
  const isQuorum = typeof mode === 'object';
  const needed = isQuorum ? (visit.quorum ?? 1) : 1;
  const isAuthorised = !hasAuthority || counted.some(({ by, action }) => action === forward && hasAuthority(by));
  const mayBeAuthorised = isAuthorised || pending.some(({ holder, extra }) => !extra && hasAuthority(holder));
  const shortage = ayes + undecided < needed || !mayBeAuthorised;

  const against = (isQuorum ? counted : visit.votes).filter(({ action }) => action !== forward);
  if (against.length > 0 && (shortage || !isQuorum)) return { action: mostChosen(against) };

  const isSatisfied = isAuthorised && ayes >= needed && (isQuorum || mode === 'any' || undecided === 0);
  const ask = isSatisfied ? pending.filter(({ extra }) => extra) : pending;
  if (isSatisfied && ask.length === 0) return { action: forward };
  if (mode !== 'in-order') return { ask, shortage };
  const picked = ask.find(({ id }) => id === visit.turn);
  return { ask: picked ? [picked] : ask.slice(0, 1), shortage };
}

/** Undefined while a percentage has nobody to be a percentage of. */
export function quorumOf({ mode }: PeopleStep, { participants }: Roster): number | undefined {
  if (typeof mode === 'string') return undefined;
  if (!mode.percent) return mode.quorum;
  const voters = participants.filter(({ extra }) => !extra).length;
  // The small margin keeps a product such as 7.000000000000001 from rounding up to 8.
  return voters === 0 ? undefined : Math.max(1, Math.ceil((mode.quorum * voters) / 100 - 1e-9));
}

/** Of two exits with as many votes, the later to get them counts. */
function mostChosen(votes: Vote[]): string {
  const actions = votes.map(({ action }) => action);
  const { leaders } = leadersOf(actions);
  return actions.findLast((action) => leaders.includes(action)) ?? '';
}
