/**
 * How the BPEL machine scales, without a database: `npx tsx bench/bpel.ts`. As in the engine, state is saved and loaded
 * again after every step, a large one in pages. Each figure is a ratio between a small and a large run of the same process.
 */

import { FUEL } from '../src/engine/engine.ts';
import { isWorthPaging } from '../src/engine/page-store.ts';
import { joinPages, PageCutter, type Paged, type Pages } from '../src/engine/pages.ts';
import type { Input, StepContext } from '../src/kernel/machine.ts';
import type { Definition, State } from '../src/languages/bpel/machine.ts';
import {
  catchAll,
  fail,
  fetch,
  flow,
  forEach,
  links,
  processXml,
  SHOP_WSDL,
  say,
  scope,
  sequence,
  set,
  source,
  target,
} from '../test/languages/bpel/run/shop-files.ts';
import { compile, machine } from '../test/languages/bpel/run/world.ts';

const XPATH_2 = 'expressionLanguage="urn:oasis:names:tc:wsbpel:2.0:sublang:xpath2.0"';
const context = { instance: 'bench', deployment: 'bench', baseUrl: '', now: 0, fuel: FUEL } as StepContext;

function definitionOf(body: string, attributes = ''): Definition {
  return compile({ 'shop.bpel': processXml(body, { attributes }), 'shop.wsdl': SHOP_WSDL });
}

/** Runs one instance to its end, and gives the length of its largest state. Calls are answered in batches. */
function run(definition: Definition, items = '', batch = 1): number {
  const payload = { parts: { body: `<order xmlns="urn:shop"><id>1</id>${items}</order>` } };
  let step = machine.start(definition, { type: 'message', channel: 'client/start', payload }, context);
  let largest = 0;
  let [pages, paged]: [Pages, Paged[]] = [new Map(), []];
  for (;;) {
    const waits = step.ending ? [] : machine.waits(definition, step.state).slice(0, batch);
    let stored = paged.length > 0 ? undefined : JSON.stringify(step.state);
    if (stored === undefined || isWorthPaging(stored, waits)) {
      const cutter = new PageCutter(pages, new Map());
      const cut = cutter.split(step.state, paged);
      [stored, pages, paged] = [JSON.stringify(cut.head), cutter.pages, cut.paged];
    }
    largest = Math.max(
      largest,
      [...pages.values()].reduce((sum, { length }) => sum + length, stored.length),
    );
    if (step.ending?.status === 'completed') return largest;
    if (waits.length === 0) throw new Error(`The instance ended with ${JSON.stringify(step.events.at(-1))}`);
    step.state = joinPages(stored, paged, pages) as State;
    for (const wait of waits) {
      const input: Input =
        wait.kind === 'call' ? { type: 'answer', key: wait.key, result: { answer: { parts: {} } } } : { type: 'turn' };
      step = machine.step(definition, step.state, input, context);
    }
  }
}

function bestTime(action: () => unknown, repeats: number): number {
  const times = Array.from({ length: repeats }, () => {
    const start = performance.now();
    action();
    return performance.now() - start;
  });
  return Math.min(...times);
}

let missed = false;

function report(name: string, [small = 0, large = 0]: number[], unit: string, limit?: number): void {
  const ratio = large / small;
  const verdict = limit === undefined ? '' : ` (at most ${limit}: ${ratio <= limit ? 'met' : 'MISSED'})`;
  missed ||= ratio > (limit ?? Infinity);
  console.log(`${name}: ${small.toFixed(1)} → ${large.toFixed(1)} ${unit}, ${ratio.toFixed(2)} times${verdict}`);
}

/** Ten times the work. Linear is a ratio of 10 and quadratic one of 100; caches and garbage collection add some. */
const LINEAR = 20;

const round = scope(catchAll('<empty/>'), sequence(flow(set('$n', '$n + 1'), '<empty/>'), fail()));
const loopOf = (rounds: number): Definition =>
  definitionOf(`<while><condition>$n &lt; ${rounds}</condition>${round}</while>`);
report(
  'State over 1,000 → 100,000 rounds',
  [1000, 100_000].map((rounds) => run(loopOf(rounds))),
  'bytes',
  1.1,
);

function chainOf(count: number): string {
  const names = Array.from({ length: count }, (_, index) => `l${index}`);
  const branches = names.map((name, index) => say('', (index > 0 ? target(`l${index - 1}`) : '') + source(name)));
  return flow(links(...names), ...branches.reverse(), say('', target(`l${count - 1}`)));
}

const PARALLEL: [name: string, make: (count: number) => string, repeats: number, limit?: number, batch?: number][] = [
  ['parallel forEach', (count) => forEach(count, set('$n', '$n + $i'), true), 30, LINEAR],
  ['flow with links', chainOf, 30, LINEAR],
  // Every answer is a step, and every step copies and compares the whole state.
  ['calls answered one by one', (count) => forEach(count, fetch(), true), 3],
  // The runtime takes this many queued answers between one load and one save.
  ['calls answered 100 at a time', (count) => forEach(count, fetch(), true), 10, undefined, 100],
];
for (const [name, make, repeats, limit, batch] of PARALLEL) {
  const definitions = [100, 1000].map((count) => definitionOf(make(count)));
  for (const definition of definitions) run(definition);
  report(
    `100 → 1,000 branches, ${name}`,
    definitions.map((each) => bestTime(() => run(each, '', batch), repeats)),
    'ms',
    limit,
  );
}

const ITEM = '<item code="A-1"><name>A thing that is sold</name><price>12</price><note>none at all</note></item>';
const transform = sequence(
  set('$n', 'count($in.body/s:item[s:price > 10]) + sum($in.body//s:price)'),
  set('$box', '$in.body'),
  set('$box/s:item[last()]/s:name', '$in.body/s:item[1]/@code'),
  '<validate variables="in"/>',
);
for (const [name, attributes] of Object.entries({ 'XPath 1.0': '', 'XPath 2.0': XPATH_2 })) {
  const definition = definitionOf(transform, attributes);
  const messages = [0.5e6, 5e6].map((bytes) => ITEM.repeat(bytes / ITEM.length));
  report(
    `0.5 → 5 MB message, ${name}`,
    messages.map((items) => bestTime(() => run(definition, items), 2)),
    'ms',
    LINEAR,
  );
}

process.exitCode = missed ? 1 : 0;
