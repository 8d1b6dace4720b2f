import { Refusal } from '../../../kernel/refusal.ts';
import { coverFor } from '../../shared/people/substitutes.ts';
import type { PeopleStep } from '../flow.ts';
import type { StandIn, Visit } from '../state.ts';
import { satisfies } from './expressions.ts';
import { excludedFrom, hasLeft, isActive, type Participant, participantsOf, wholeRoleOf } from './people.ts';
import type { Scene } from './run.ts';

/** A participant who has yet to vote, and the person who would cast that vote now. */
export type Seat = Readonly<Participant & { through?: StandIn['through'] | 'absence' }>;

export type Roster = {
  participants: readonly Readonly<Participant>[];
  pending: readonly Seat[];
  /** Everyone who has a vote in this visit, cast or not, and so cannot be given another. */
  engaged(): Set<string>;
  /** Stand-ins and substitutes whom the answer depends on. */
  consulted: string[];
  /** When an absence next changes the answer. */
  changesAt?: number;
  /** Only where the step must end with someone who has the authority. */
  hasAuthority?: (person: string) => boolean;
};

/** Who may act in a visit at this moment. Every route to a task passes through here, and so through the exclusions. */
export function rosterOf(scene: Scene, step: PeopleStep, visit: Visit): Roster {
  const participants = participantsOf(scene, step);
  const voted = new Set<string>();
  for (const { seat, by } of visit.votes) voted.add(seat).add(by);
  let engaged: Set<string> | undefined;
  const roster: Roster = {
    participants,
    pending: voted.size === 0 ? participants : participants.filter(({ id }) => !voted.has(id)),
    consulted: [],
    // Only standing in needs it, and a role can be large.
    engaged: () => {
      engaged ??= new Set([...voted, ...participants.map(({ id }) => id)]);
      return engaged;
    },
  };
  const { by } = step;
  if (by.kind === 'managersUntil') roster.hasAuthority = (person) => satisfies(scene, by.expression, person);
  if (!visit.standIns?.length && wholeRoleOf(scene, step)?.haveAbsences === false) return roster;

  const pending: Seat[] = roster.pending.map(({ id, extra }) => ({ id, extra, holder: id }));
  roster.pending = pending;

  function hand(seat: Seat, holder: string, through: Seat['through']): boolean {
    roster.consulted.push(holder);
    if (!(through === 'delegation' ? mayStandIn : mayBeDrafted)(scene, step, roster, holder, seat)) return false;
    Object.assign(seat, { holder, through });
    roster.engaged().add(holder);
    return true;
  }

  for (const { seat: id, holder, through } of visit.standIns ?? []) {
    const seat = pending.find((one) => one.id === id);
    if (seat) hand(seat, holder, through);
  }
  for (const seat of pending) {
    if (scene.directory.person(seat.holder)?.absences.length === 0) continue;
    const { changesAt } = coverFor(seat.holder, scene, (substitute) => hand(seat, substitute, 'absence'));
    if (changesAt < (roster.changesAt ?? Number.POSITIVE_INFINITY)) roster.changesAt = changesAt;
  }
  return roster;
}

export function mayStandIn(scene: Scene, step: PeopleStep, roster: Roster, id: string, seat?: Seat): boolean {
  const { state, directory } = scene;
  const isFree = isActive(directory, id) && !roster.engaged().has(id) && !excludedFrom(state, step).includes(id);
  return isFree && isAllowedToStandIn(scene, step, roster, id, seat);
}

/** By the step's own limits. Authority is not lent to someone who lacks it. */
export function isAllowedToStandIn(
  scene: Scene,
  { standIns }: PeopleStep,
  { hasAuthority }: Roster,
  id: string,
  seat?: Seat,
): boolean {
  if (seat && hasAuthority?.(seat.id) && !hasAuthority(id)) return false;
  if (typeof standIns === 'string') return standIns === 'anyone';
  return 'role' in standIns ? scene.directory.rolesOf(id).includes(standIns.role) : satisfies(scene, standIns.when, id);
}

/** Someone who has left the case can be asked back by name, but an absence or a deadline does not bring them back. */
export function mayBeDrafted(scene: Scene, step: PeopleStep, roster: Roster, id: string, seat?: Seat): boolean {
  return mayStandIn(scene, step, roster, id, seat) && !hasLeft(scene.state, step.group, id);
}

/** Another account of this person's that has voted in the visit. */
export function twinWhoVoted({ directory }: Scene, { votes }: Visit, person: string): string | undefined {
  return directory.twinsOf?.(person).find((twin) => votes.some(({ by, lapsed }) => by === twin && !lapsed));
}

export function secondVote(person: string): Refusal {
  const message = `"${person}" already has a vote in this step, and nobody casts two.`;
  return new Refusal('conflict', message, { reason: 'has-vote', person });
}

export function setStandIn(visit: Visit, seat: string, standIn?: Omit<StandIn, 'seat'>): void {
  const others = visit.standIns?.filter((one) => one.seat !== seat) ?? [];
  visit.standIns = standIn && standIn.holder !== seat ? [...others, { seat, ...standIn }] : others;
}
