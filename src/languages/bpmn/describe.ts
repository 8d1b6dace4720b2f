import type { Diagram, Explanation, Reading } from '../../kernel/describe.ts';
import type { Caller } from '../../kernel/directory.ts';
import type { InstanceView, Wait } from '../../kernel/machine.ts';
import { explainWaits } from '../shared/explain-waits.ts';
import type { Tree } from './run/run.ts';
import { isGuarded } from './run/variables.ts';
import type { Token } from './state.ts';
import { waitsOfToken } from './waits.ts';

export function seesAll(tree: Tree, viewer: Caller): boolean {
  return viewer.admin || !isGuarded(tree);
}

/** The tokens that stand on an element of the drawing. A loop shows by its instances, once it has any. */
function shownTokens(tree: Tree): Token[] {
  return tree.tokens.filter((token) => token.parent !== undefined && !token.isSnapshot && !token.loop);
}

export function viewOf(tree: Tree, viewer: Caller): InstanceView {
  const { state, root, process } = tree;
  const steps = new Set<string>();
  for (const token of shownTokens(tree)) {
    const { id, children } = tree.elementOf(token);
    if (children.length === 0 || token.fault !== undefined) steps.add(id);
  }
  return {
    title: state.key === undefined ? undefined : `${process.root.name ?? process.root.id}: ${state.key}`,
    key: state.key,
    data: (seesAll(tree, viewer) ? root.variables : viewer.id === state.initiator && state.given) || {},
    steps: [...steps],
    withheld: seesAll(tree, viewer) ? undefined : ['dossier'],
  };
}

export function explain(tree: Tree, reading: Reading): Explanation {
  const waits = tree.tokens.flatMap((token) =>
    waitsOfToken(tree, token).map((wait): [string, Wait] => [tree.elementOf(token).id, wait]),
  );
  const { summary, waiting } = explainWaits(waits, reading);
  const blank = { blocked: false, people: [], later: [], leftOut: [], votes: [] };
  for (const token of tree.tokens) {
    const { id: step, name, kind } = tree.elementOf(token);
    const isJoin = token.phase === 'waiting' && /^(parallel|inclusive)/.test(kind);
    const isConditional = token.subscriptions?.some((one) => one.event === token.element && !one.name && !one.timer);
    if (!(isJoin || isConditional) || waiting.some((one) => one.step === step)) continue;
    const reason = `"${step}" waits for ${isJoin ? 'its other branches' : 'its condition to hold'}.`;
    const unblock = isJoin ? 'It goes on when they have arrived.' : 'A change of the variables moves it on.';
    waiting.push({ ...blank, step, title: name ?? step, kind: isJoin ? 'children' : 'message', reason, unblock });
  }
  for (const one of waiting)
    if (one.title === one.step) one.title = tree.process.elements.get(one.step)?.name ?? one.step;
  return { summary, waiting };
}

export function diagramOf(tree: Tree, { abandonedJobs }: Reading): Diagram {
  const { process, state } = tree;
  const marks = new Map<string, Diagram['elements'][number]>();
  for (const { id, key, name, tag, parent } of process.elements.values()) {
    const completed = Object.hasOwn(state.passed, id) ? (state.passed[id] ?? 0) : 0;
    if (parent && id === key) marks.set(id, { id, name, kind: tag, active: 0, completed, incidents: 0 });
  }
  for (const token of tree.tokens) {
    const mark = token.parent === undefined || token.isSnapshot ? undefined : marks.get(tree.elementOf(token).id);
    if (mark && !token.loop) mark.active++;
    if (mark && (token.fault !== undefined || abandonedJobs.includes(token.job?.key ?? ''))) mark.incidents++;
  }
  return { file: process.file, elements: [...marks.values()] };
}
