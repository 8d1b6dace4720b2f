import { contentHash } from '../../shared/case-data/content.ts';
import type { PeopleStep } from '../flow.ts';
import { addToRow, type Visit } from '../state.ts';
import { exclusionOf, missingFor } from './people.ts';
import { rosterOf, twinWhoVoted } from './roster.ts';
import type { CaseRun } from './run.ts';

/** `askOnce`: a vote that someone gave on the same content is carried to a later step of theirs. */

/** Remembers who took a step forward, and on what, as the case leaves it. */
export function rememberVotes({ flow, state }: CaseRun, step: PeopleStep, { votes, decided }: Visit): void {
  if (!flow.asksOnce) return;
  const given =
    decided === step.forward && step.by.kind !== 'initiator' ? votes.filter(({ action }) => action === decided) : [];
  state.given = [
    ...(state.given ?? []).filter((one) => one.step !== step.name),
    ...given.flatMap(({ by, content }) => (content === undefined ? [] : { step: step.name, by, content })),
  ];
}

export function carryVotes(run: CaseRun, step: PeopleStep, visit: Visit): void {
  const { flow, state } = run;
  if (!state.given?.length || missingFor(state, step).length > 0) return;
  const content = contentHash(state);
  const standing = state.given.filter((vote) => {
    const earlier = flow.steps.get(vote.step);
    // Someone from whom a field was hidden has not seen the content that this step shows.
    const sawAsMuch =
      earlier?.kind === 'people' && earlier !== step && earlier.hide.every((field) => step.hide.includes(field));
    return (
      vote.content === content && sawAsMuch && state.path.some(([name, exit]) => name === vote.step && exit === null)
    );
  });
  for (const { id, extra } of standing.length > 0 ? rosterOf(run, step, visit).pending : []) {
    const vote = standing.find(({ by }) => by === id);
    const isBarred = (twin: string): boolean => exclusionOf(state, step, twin) !== undefined;
    if (!vote || twinWhoVoted(run, visit, id) || run.directory.twinsOf?.(id).some(isBarred)) continue;
    visit.votes.push({ seat: id, by: id, action: step.forward, extra: extra || undefined, content });
    addToRow(state.trail, step.name, id);
    run.events.push({
      type: 'vote.carried',
      step: step.name,
      user: id,
      from: vote.step,
      action: step.forward,
      content,
    });
  }
}
