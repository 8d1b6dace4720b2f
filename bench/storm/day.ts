// A simulated day through the real planner and a real server's solver: npx tsx bench/storm/day.ts [SEED]
// Needs Maven and `npm run build`.
import { execFileSync } from 'node:child_process';
import { isolated } from './isolation.ts';
import { startLeafcutter } from './leafcutter.ts';
import { WORK } from './processes.ts';
import { classpath, LOG_SETTINGS, makeStormHome } from './storm-home.ts';

const [SUPERVISORS, TOPOLOGIES, HOURS] = ['200', '50', '24'];

await isolated(async () => {
  const { url, placementToken } = await startLeafcutter();
  makeStormHome({});
  const day = ['leafcutter.storm.Day', WORK, process.argv[2] ?? '1', SUPERVISORS, TOPOLOGIES, HOURS];
  execFileSync('java', ['-Xmx2g', `-Dlog4j.configurationFile=${LOG_SETTINGS}`, '-cp', classpath(), ...day], {
    stdio: 'inherit',
    env: { ...process.env, LEAFCUTTER_TEST_URL: url, LEAFCUTTER_TEST_PLACEMENT_TOKEN: placementToken },
  });
});
