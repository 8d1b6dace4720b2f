import assert from 'node:assert/strict';
import type { BenchServer } from '../support/server.ts';
import { type Clerk, FLOW_ROLES, type Office, ROLES, refAt, roleAt, soapRequest } from './office.ts';

/** As long as a role's list at 10,000 tasks, so that a page is equally full at both sizes. */
const PAGE = 10;
const WARM_UP_ROUNDS = 150;
const ROUNDS = 200;

type Page = { items: { id: string }[] };

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)]!;
}

/** The median time of each kind of request, in ms. They are made one at a time, on cases from all over the table. */
export async function timeRequests(server: BenchServer, office: Office, cases: number): Promise<Map<string, number>> {
  const times = new Map<string, number[]>();
  async function timed<Answer>(kind: string, request: () => Promise<Answer>): Promise<Answer> {
    const start = performance.now();
    const answer = await request();
    times.set(kind, [...(times.get(kind) ?? []), performance.now() - start]);
    return answer;
  }
  async function list(kind: string, { token }: Clerk, route: string, length: number): Promise<Page> {
    const page = await timed(kind, () => server.call<Page>(token, 'GET', `${route}&limit=${PAGE}`));
    assert.equal(page.items.length, length, kind);
    return page;
  }

  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    if (round === WARM_UP_ROUNDS) times.clear();
    const clerk = office.clerks[round % office.clerks.length]!;
    const anyCaseOf = (role: number): string => refAt(Math.floor(Math.random() * (cases / ROLES)) * ROLES + role);
    const inbox = '/tasks?list=claimable';
    await list('inbox page', clerk, inbox, PAGE);
    await list('search, a full page', clerk, `${inbox}&search=order`, PAGE);
    const { items } = await list('search, one match', clerk, `${inbox}&search=${anyCaseOf(clerk.role)}`, 1);

    const task = `/tasks/${items[0]!.id}`;
    await timed('claim', () => server.call(clerk.token, 'POST', `${task}/claim`, {}));
    await server.call(clerk.token, 'POST', `${task}/release`, {});

    const role = FLOW_ROLES + Math.floor(Math.random() * (ROLES - FLOW_ROLES));
    const ref = anyCaseOf(role);
    const enquiry = soapRequest('enquire', `<ref>${ref}</ref>`);
    const url = server.url + office.path;
    const reply = await timed('message correlation', () => server.send(server.admin, 'POST', url, enquiry, 'text/xml'));
    assert.ok(reply.includes(`>${ref}<`) && reply.includes(`>${roleAt(role)}<`), reply);

    if (clerk.role >= FLOW_ROLES) await list("a requester's cases", clerk, '/instances?status=running', PAGE);
  }
  let isCounted = false;
  const overview = timed("an administrator's overview", () => server.call(server.admin, 'GET', '/statistics/totals'));
  const counting = overview.finally(() => {
    isCounted = true;
  });
  while (!isCounted) await list('inbox page beside it', office.clerks[0]!, '/tasks?list=claimable', PAGE);
  await counting;
  return new Map([...times].map(([kind, values]) => [kind, quantile(values, 0.5)]));
}
