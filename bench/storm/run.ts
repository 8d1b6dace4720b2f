// WordCount on real Storm processes under five schedulers. Needs root on Linux with cgroup v1, two cores, Maven and
// `npm run build`: npx tsx bench/storm/run.ts [--results FILE] [--repeat N] [--brief]
// The results are appended to the file. Each repeat stands alone, so they may be run one at a time.
import { parseArgs } from 'node:util';
import { startCluster } from './cluster.ts';
import { trials } from './design.ts';
import { isolated } from './isolation.ts';
import { appendResults, DEFAULT_RESULTS } from './results.ts';
import { rehearse, runTrial } from './trial.ts';

const { values: options } = parseArgs({
  options: {
    results: { type: 'string', default: DEFAULT_RESULTS },
    repeat: { type: 'string' },
    brief: { type: 'boolean' },
  },
});

await isolated(async () => {
  const nimbus = await startCluster();
  await rehearse(nimbus);
  for (const trial of trials(options.brief).filter(
    ({ repeat }) => repeat + 1 === Number(options.repeat ?? repeat + 1),
  )) {
    const results = await runTrial(nimbus, trial);
    appendResults(options.results, results);
    for (const { case: name, splitters, seconds, moves } of results) {
      const what = `repeat ${trial.repeat + 1}, ${name}, ${trial.scheduler}`;
      console.log(
        `At ${process.uptime().toFixed(0)} s: ${what}: ${splitters.join(':')}, ${seconds.toFixed(2)} s, ${moves.length} moves`,
      );
    }
  }
});
