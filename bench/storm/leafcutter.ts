import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { ROOT, SUPERVISORS } from './design.ts';
import { start, until, WORK } from './processes.ts';

const PORT = '8080';
const URL = `http://127.0.0.1:${PORT}`;
const CLI = [process.execPath, path.join(ROOT, 'dist/cli/main.js')];
const adminToken = randomBytes(24).toString('hex');

async function call(method: string, route: string, body: object): Promise<Response> {
  const response = await fetch(URL + route, {
    method,
    headers: { authorization: `Bearer ${adminToken}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
  return response;
}

async function issueToken(scope: string): Promise<string> {
  const response = await call('POST', '/api/users/storm/tokens', { scope });
  return ((await response.json()) as { token: string }).token;
}

export async function startLeafcutter(): Promise<{ url: string; placementToken: string }> {
  const serve = [...CLI, 'serve', '--port', PORT, '--data', path.join(WORK, 'leafcutter')];
  start('leafcutter', serve, { env: { LEAFCUTTER_ADMIN_TOKEN: adminToken } });
  await until('Leafcutter answers', () => fetch(URL).catch(() => undefined));
  await call('PUT', '/api/users/storm', { name: 'Storm' });
  return { url: URL, placementToken: await issueToken('placement') };
}

/** Starts the server and an agent on each supervisor, and returns the lines for storm.yaml. */
export async function startWithAgents(): Promise<object> {
  const { placementToken } = await startLeafcutter();
  const env = { LEAFCUTTER_TOKEN: await issueToken('agent') };
  for (const { index, host } of SUPERVISORS) {
    start(`agent-${index}`, [...CLI, 'agent', '--url', URL, '--host', host, '--interval', '1'], {
      supervisor: index,
      env,
    });
  }
  const tokenFile = path.join(WORK, 'token');
  writeFileSync(tokenFile, placementToken);
  return {
    'leafcutter.url': URL,
    'leafcutter.token.file': tokenFile,
    'leafcutter.solve.ms': 200,
    'leafcutter.move.sustain.secs': 5,
    'leafcutter.move.cooldown.secs': 20,
  };
}
