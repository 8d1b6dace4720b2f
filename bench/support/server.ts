import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { Pool } from 'undici';
import type { Storage } from '../../test/support/databases.ts';

const PROGRAM = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** The built product with its default settings, and a client that costs little of the machine. */
export class BenchServer {
  readonly admin = randomBytes(24).toString('hex');
  url = '';
  child!: ChildProcess;
  #connections!: Pool;

  async start({ data, database }: Storage): Promise<this> {
    const args = [
      PROGRAM,
      'serve',
      '--port',
      '0',
      '--data',
      data,
      '--log-level',
      'warn',
      ...(database ? ['--database', database] : []),
    ];
    const env = { ...process.env, LEAFCUTTER_ADMIN_TOKEN: this.admin };
    this.child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    const [line] = await once(this.child.stdout!, 'data');
    this.url = /http:\S+/.exec(String(line))![0];
    this.#connections = new Pool(this.url, { headersTimeout: 0, bodyTimeout: 0 });
    return this;
  }

  async stop(): Promise<void> {
    this.child.kill();
    await once(this.child, 'exit');
    await this.#connections.destroy();
  }

  /** `url` is one of this server's. */
  send(token: string, method: string, url: string, body?: string, type = 'application/json'): Promise<string> {
    const headers = ['authorization', `Bearer ${token}`];
    if (body) headers.push('content-type', type);
    const chunks: Buffer[] = [];
    let status = 0;
    // Without a stream for each answer, which would take from the server's share of the cores.
    return new Promise((resolve, reject) => {
      this.#connections.dispatch(
        { method, path: url.slice(this.url.length), headers, body },
        {
          onRequestStart() {},
          onResponseStart(_, statusCode) {
            status = statusCode;
          },
          onResponseData: (_, chunk) => void chunks.push(chunk),
          onResponseEnd() {
            const text = Buffer.concat(chunks).toString();
            if (status < 300) resolve(text);
            else reject(new Error(`${url}: ${text}`));
          },
          onResponseError: (_, error) => reject(error),
        },
      );
    });
  }

  async call<Answer>(token: string, method: string, route: string, json?: object): Promise<Answer> {
    return JSON.parse(await this.send(token, method, `${this.url}/api${route}`, json && JSON.stringify(json)));
  }

  /** Adds a person who is the only member of a role of the same name, and gives their token. */
  async hire(id: string): Promise<string> {
    await this.call(this.admin, 'PUT', `/users/${id}`, { name: id });
    await this.call(this.admin, 'PUT', `/roles/${id}`, { members: [id] });
    return (await this.call<{ token: string }>(this.admin, 'POST', `/users/${id}/tokens`, {})).token;
  }
}
