// Prints the manual's tables from the results of run.ts: npx tsx bench/storm/table.ts [FILE]
import {
  CASES,
  type Case,
  type Conditions,
  EQUAL,
  EXECUTORS_EACH,
  PAGE_MS,
  QUOTA_CORES,
  SCHEDULERS,
  type Scheduler,
  SUPERVISORS,
  settingOf,
} from './design.ts';
import { DEFAULT_RESULTS, type Result, readResults } from './results.ts';

const all = readResults(process.argv[2] ?? DEFAULT_RESULTS);
if (all.length === 0) throw new Error('There are no results yet: run bench/storm/run.ts first.');

function runsOf(name: Case, scheduler: Scheduler): Result[] {
  return all.filter((result) => result.case === name && result.scheduler === scheduler);
}

function meanSeconds(runs: Result[]): number {
  return runs.reduce((total, { seconds }) => total + seconds, 0) / runs.length;
}

/** The cores of a quota that go into pages. Storm, the supervisor and the agent take the rest. */
const USEFUL_CORES =
  (CASES['Equal nodes'].pages * PAGE_MS) / 1000 / SUPERVISORS.length / meanSeconds(runsOf('Equal nodes', 'default'));

/** Pages a second with the splitters dealt out evenly, and with each put where it does least harm, which is optimal. */
function paces({ slowdown, background }: Conditions): { even: number; best: number } {
  const rates = SUPERVISORS.map(
    ({ index }) => ((USEFUL_CORES - background[index]! * QUOTA_CORES) * 1000) / PAGE_MS / slowdown[index]!,
  );
  const pace = (counts: number[]): number =>
    EXECUTORS_EACH * Math.min(...counts.map((count, index) => rates[index]! / count));
  const counts = rates.map(() => 0);
  for (let placed = 0; placed < EXECUTORS_EACH; placed++) {
    const loads = counts.map((count, index) => (count + 1) / rates[index]!);
    counts[loads.indexOf(Math.min(...loads))]!++;
  }
  return { even: pace(rates.map(() => EXECUTORS_EACH / rates.length)), best: pace(counts) };
}

/** With the best placement from the very moment at which the conditions hold, and a move that costs nothing. */
function bestGain(name: Case): number {
  const { pages, fromSecond = 0 } = settingOf(name);
  const left = pages - fromSecond * paces(EQUAL).even;
  const { even, best } = paces(settingOf(name));
  return 1 - (fromSecond + left / best) / (fromSecond + left / even);
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`.replace('-', '−');
}

for (const name of Object.keys(CASES) as Case[]) {
  const { fromSecond } = settingOf(name);
  const best = bestGain(name);
  console.log(
    `${name}: the best gain is ${percent(best)}, at ${paces(settingOf(name)).best.toFixed(0)} pages a second.\n`,
  );
  const rows = SCHEDULERS.map((scheduler) => runsOf(name, scheduler))
    .filter((runs) => runs.length > 0)
    .map((runs) => {
      const each = (figure: (run: Result) => string): string => runs.map(figure).join(', ');
      const gain = 1 - meanSeconds(runs) / meanSeconds(runsOf(name, 'default'));
      return {
        Scheduler: `\`${runs[0]!.scheduler}\``,
        Splitters: each((run) => [run, ...run.moves].map(({ splitters }) => splitters.join(':')).join(' → ')),
        Seconds: each((run) => run.seconds.toFixed(1)),
        Gain: percent(gain),
        ...(best > 0.01 && { 'Of the best': percent(gain / best) }),
        ...(fromSecond && {
          'Moved after, s': each((run) => (run.moves[0] ? (run.moves[0].seconds - fromSecond).toFixed(0) : 'never')),
          'Pause, s': each((run) => run.longestPause.toFixed(0)),
          'Late pace': each((run) => run.latePace.toFixed(0)),
        }),
      };
    });
  const header = Object.keys(rows[0]!);
  for (const cells of [header, header.map(() => '---'), ...rows.map(Object.values)])
    console.log(`| ${cells.join(' | ')} |`);
  console.log();
}
console.log(`Of a quota of ${QUOTA_CORES} cores, ${USEFUL_CORES.toFixed(3)} went into pages.`);
