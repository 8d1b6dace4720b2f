import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { flowFile, stepBy } from '../../languages/approval/office.ts';
import { PEOPLE, planFlow, ROLES, type Scenario, scenario } from '../../languages/approval/random-flow.ts';
import { dialects } from '../../support/databases.ts';
import { TestServer } from '../../support/server.ts';
import { openDesk } from './desk.ts';

const text = readFileSync('examples/purchasing/purchasing.flow.yaml', 'utf8');

describe.each(dialects())('on %s', (dialect) => {
  const desk = openDesk(dialect);
  const { get, status } = desk;

  test('people see the flows that they may start, and administrators every version', async () => {
    const flow = await desk.deploy({ vote: stepBy('b') }, { startBy: ['a'], hideFromInitiator: ['secret'] });
    await desk.deploy({ other: stepBy('b') }, { flow, startBy: ['a'], hideFromInitiator: ['secret'] });
    expect((await get('me', '/flows')).items).toEqual([]);
    const [listed] = (await get('a', '/flows')).items;
    expect([listed.version, Object.keys(listed.form.properties)]).toEqual([2, ['amount', 'note', 'who']]);
    expect((await get('admin', `/flows/${flow}?version=1`)).graph.start).toBe('step:vote');
    expect((await get('admin', `/flows/${flow}/source?version=1`)).text).toContain('"vote"');
    const refused = [
      status('me', 'GET', `/flows/${flow}`),
      status('a', 'GET', `/flows/${flow}/source`),
      status('admin', 'GET', `/flows/${flow}?version=3`),
    ];
    expect(await Promise.all(refused)).toEqual([404, 403, 404]);
  });

  test('an unsaved flow is checked against the directory', async () => {
    const check = (flow: string) => desk.server.ok('admin', 'POST', '/flow-checks', { text: flow });
    const { ok, diagnostics, graph } = await check(text);
    expect(ok).toBe(true);
    expect(diagnostics).toContainEqual(expect.objectContaining({ code: 'empty-role', step: 'legal' }));
    expect(graph.edges).toContainEqual({ from: 'step:legal', to: 'join:reviews', kind: 'forward', action: 'approve' });
    const broken = await check(text.replace('to: directors', 'to: director'));
    expect([broken.ok, broken.diagnostics[0].step]).toEqual([false, 'reviews']);
    expect(broken.diagnostics).toContainEqual(expect.objectContaining({ code: 'empty-role', step: 'legal' }));
  });

  test('an unsaved flow runs with pretend people, and leaves nothing behind', async () => {
    const people = [
      { id: 'asker', manager: 'boss' },
      { id: 'boss' },
      ...['finance', 'legal', 'buyers'].map((role) => ({ id: role, roles: [role] })),
    ];
    const tryOut = (...names: string[]) =>
      desk.server.call('admin', 'POST', '/flow-trials', {
        text,
        people,
        initiator: 'asker',
        data: { item: 'Desk', supplier: 'Oak', amount: 900, contract: true },
        actions: names.map((by) => ({ type: 'complete', by, action: by === 'buyers' ? 'ordered' : 'approve' })),
      });
    expect((await tryOut('boss')).body).toMatchObject({
      steps: ['finance', 'legal'],
      tasks: [{ people: ['finance'] }, { people: ['legal'] }],
    });
    expect((await tryOut('boss', 'legal', 'finance', 'buyers')).body.outcome).toBe('ordered');
    expect((await tryOut('boss', 'buyers')).body).toMatchObject({ status: 422, action: 1 });
    expect((await get('admin', '/instances')).items).toEqual([]);
  });

  test('a trial whose expressions take too long is refused', async () => {
    const list = `[${Array.from({ length: 200 }, (_, n) => n)}]`;
    const when = `${list}.all(a, ${list}.all(b, a + b >= 0))`;
    const steps = { sort: { route: [{ when, to: 'done' }, { to: 'done' }] } };
    const flow = { flow: 'slow', form: { type: 'object', properties: {} }, start: 'ask', outcomes: ['done'], steps };
    steps.ask = { by: { role: 'legal' }, forward: { approve: 'sort' } };
    const trial = {
      text: JSON.stringify(flow),
      initiator: 'asker',
      people: [{ id: 'asker' }, { id: 'lawyer', roles: ['legal'] }],
      actions: [{ type: 'complete', by: 'lawyer', action: 'approve' }],
    };
    // Each look at the clock finds that more time has passed.
    let clock = performance.now();
    const now = vi.spyOn(performance, 'now').mockImplementation(() => (clock += 30));
    const { body } = await desk.server.call('admin', 'POST', '/flow-trials', trial).finally(() => now.mockRestore());
    expect(body).toMatchObject({ status: 422, reason: 'trial-too-slow', action: 0 });
  });

  test('a draft cannot be overwritten by someone who has not seen it', async () => {
    const save = (body: object) => status('admin', 'PUT', '/flow-drafts/草稿', body);
    expect([
      await save({ text: 'one' }),
      await save({ text: 'two\0', revision: 1 }),
      await save({ text: 'lost', revision: 1 }),
    ]).toEqual([200, 200, 409]);
    expect(await get('admin', '/flow-drafts/草稿')).toMatchObject({ text: 'two\0', revision: 2 });
    expect(await status('me', 'GET', '/flow-drafts')).toBe(403);
    expect(await status('admin', 'DELETE', '/flow-drafts/草稿')).toBe(204);
    expect((await get('admin', '/flow-drafts')).items).toEqual([]);
  });

  test('a draft knows what it began from and never reuses a revision, on any node', async () => {
    const other = dialect === 'postgres' ? await TestServer.start({ beside: desk.server }) : desk.server;
    onTestFinished(() => (other === desk.server ? undefined : other.stop()));
    const flow = await desk.deploy({ vote: stepBy('a') });
    const [route, basedOn] = [`/flow-drafts/${flow}`, { deployment: flow, version: 1 }];
    const save = async (node: TestServer, body: object) => {
      const answer = await node.call('admin', 'PUT', route, { basedOn, ...body });
      return answer.status === 200 ? answer.body.revision : answer.status;
    };
    const race = await Promise.all([save(desk.server, { text: 'A' }), save(other, { text: 'B' })]);
    expect(race.sort()).toEqual([1, 409]);
    const won = await get('admin', route);
    expect(won.basedOn).toEqual({ ...basedOn, text: (await get('admin', `/flows/${flow}/source`)).text });
    expect(await save(other, { text: won.text })).toBe(1);

    expect(await status('admin', 'DELETE', `${route}?revision=2`)).toBe(409);
    expect(await status('admin', 'DELETE', `${route}?revision=1`)).toBe(204);
    expect(await save(other, { text: 'after the end', revision: 1 })).toBe(409);
    expect(await save(other, { text: 'anew' })).toBe(2);
    expect(await save(desk.server, { text: 'stale', revision: 1 })).toBe(409);

    // A version that leaves the flow as it was overtakes nobody.
    await desk.deploy({ vote: stepBy('a') }, { flow });
    expect(await save(other, { text: 'still fine', revision: 2 })).toBe(3);
    await desk.deploy({ vote: stepBy('b') }, { flow });
    expect(await save(other, { text: 'undoes it', revision: 3 })).toBe(409);
    expect(await save(other, { text: 'knows it', revision: 3, basedOn: { ...basedOn, version: 3 } })).toBe(4);
    expect(await save(other, { text: 'made up', revision: 4, basedOn: { ...basedOn, version: 9 } })).toBe(422);
  });

  test('a second flow with one title is reported, in the designer and on deploying', async () => {
    await desk.deploy({ vote: stepBy('a') }, { title: 'Trip' });
    const twin = JSON.stringify(flowFile({ vote: stepBy('a') }, { flow: 'twin', title: 'Trip' }));
    const answers = [
      await desk.server.ok('admin', 'POST', '/flow-checks', { text: twin }),
      await desk.server.ok('admin', 'POST', '/deployments', { name: 'twin', files: { 'a.flow.yaml': twin } }),
    ];
    for (const { diagnostics } of answers) expect(diagnostics).toMatchObject([{ code: 'duplicate-title' }]);
  });
});

describe('a try-out on the real directory', () => {
  const desk = openDesk('sqlite');

  test('takes the same path as a real case', { timeout: 120_000 }, async () => {
    const { server } = desk;
    const departments = fc.tuple(...PEOPLE.map(() => fc.constantFrom('x', 'x', 'y')));
    const endings = new Set<string>();
    const run = async ({ stages, roles, managers, named, moves }: Scenario, places: string[], isLocal: boolean) => {
      // Each reports to someone later in the list, or to nobody, so there is no loop.
      for (const [n, id] of [...PEOPLE.entries()].reverse()) {
        const manager = PEOPLE.indexOf(managers[n]!) > n ? managers[n] : PEOPLE[n + 1];
        const person = { name: id, manager, department: places[n] };
        await (server.tokens.has(id) ? server.ok('admin', 'PUT', `/users/${id}`, person) : server.user(id, person));
      }
      for (const [n, role] of ROLES.entries()) await server.role(role, roles[n]!);
      const { steps } = planFlow(stages);
      for (const { by } of Object.values(steps) as { by?: Record<string, unknown> }[])
        if (isLocal && by?.role) by.sameDepartment = true;
      const flow = await desk.deploy(structuredClone(steps));
      const trial = {
        text: (await desk.get('admin', `/flows/${flow}/source`)).text,
        initiator: 'me',
        data: { who: named },
      };
      const request = await desk.start(flow, trial.data);
      const actions: object[] = [];
      for (const { kind, pick } of moves.slice(0, 12)) {
        const tried = await server.ok('admin', 'POST', '/flow-trials', { ...trial, actions });
        const real = await desk.get('admin', request);
        const open = real.tasks.flatMap(({ id, step, owner, offeredTo }) =>
          (owner ? [owner] : offeredTo.users).map((by) => ({ id, step, by })),
        );
        const pretended = tried.tasks.flatMap(({ step, people }) => people.map((by) => `${step} ${by}`));
        expect([pretended.sort(), tried.outcome]).toEqual([
          open.map(({ step, by }) => `${step} ${by}`).sort(),
          real.outcome,
        ]);
        if (open.length === 0) return void endings.add(real.outcome ?? 'stuck');
        const { id, step, by } = open[pick % open.length];
        const action = step !== 'apply' && ['return', 'reject'].includes(kind) ? kind : 'approve';
        await server.ok(by, 'POST', `/tasks/${id}/complete`, { action });
        actions.push({ type: 'complete', step, by, action });
      }
    };
    await fc.assert(
      fc.asyncProperty(scenario, departments, fc.boolean(), (plan, places, isLocal) =>
        run(structuredClone(plan), places, isLocal),
      ),
      { seed: 26, numRuns: 25, endOnFailure: true },
    );
    expect([...endings]).toEqual(expect.arrayContaining(['yes', 'stuck']));
  });
});
