import path from 'node:path';
import { createInterface } from 'node:readline';
import { setConditions, slowdownFile } from './conditions.ts';
import { EQUAL, SUPERVISORS } from './design.ts';
import { startWithAgents } from './leafcutter.ts';
import { start, until, WORK } from './processes.ts';
import { makeGroups } from './quotas.ts';
import { javaCommand, makeStormHome } from './storm-home.ts';

type Answer = {
  error?: string;
  supervisors?: number;
  topologies?: number;
  status?: string;
  splitters?: Record<string, number>;
  placement?: string[];
};

/** Sends a command to `Driver.java`. */
export type Nimbus = (command: { do: 'count' | 'submit' | 'describe' | 'kill' } & object) => Promise<Answer>;

/** Starts Leafcutter, ZooKeeper, Nimbus and the supervisors. They end with the benchmark's process namespace. */
export async function startCluster(): Promise<Nimbus> {
  makeGroups();
  setConditions(EQUAL);
  makeStormHome(await startWithAgents());
  const command = [...javaCommand('driver', 'leafcutter.storm.bench.Driver'), path.join(WORK, 'zookeeper')];
  const driver = start('driver', command, { piped: true });
  const answers = createInterface(driver.stdout!)[Symbol.asyncIterator]();
  await answers.next();
  const ask: Nimbus = async (question) => {
    driver.stdin!.write(`${JSON.stringify(question)}\n`);
    return JSON.parse((await answers.next()).value) as Answer;
  };

  start('nimbus', javaCommand('nimbus', 'org.apache.storm.daemon.nimbus.Nimbus'));
  await until('Nimbus answers', async () => !(await ask({ do: 'count' })).error);
  for (const { index, host } of SUPERVISORS) {
    const name = `supervisor-${index}`;
    const settings = {
      'storm.local.hostname': host,
      'supervisor.thrift.port': 6628 + index,
      'supervisor.slots.ports': [0, 1].map((slot) => 6700 + 10 * index + slot),
    };
    start(name, javaCommand(name, 'org.apache.storm.daemon.supervisor.Supervisor', settings), {
      supervisor: index,
      env: { BENCH_SLOWDOWN_FILE: slowdownFile(index) },
    });
  }
  await until('the supervisors are up', async () => (await ask({ do: 'count' })).supervisors === SUPERVISORS.length);

  return async (question) => {
    const answer = await ask(question);
    if (answer.error) throw new Error(`Nimbus refused to ${question.do}: ${answer.error}`);
    return answer;
  };
}
