import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { readPackage } from '../../src/engine/packages/read.ts';
import { box, choose, confirm, dialog, group, input, look, tab } from './designer-support.ts';
import { expectText, hasChromium, PHONE, turnTo, useApp } from './harness.ts';
import { button } from './office.ts';

const csv = (name: string, text: string) => ({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

describe.runIf(hasChromium)('policies', { timeout: 120_000 }, () => {
  const app = useApp();
  const get = (path: string) => app.server.ok('admin', 'GET', path);
  beforeAll(async () => {
    await app.server.user('sam', { name: 'Sam Okada', admin: true });
    await app.server.user('ana', { name: 'Ana Novak', attributes: { grade: 3 } });
  });

  it('keeps tables, balances, connections and attributes', async () => {
    const page = await app.open('sam', '/admin/tables');
    await button(page, 'Add a table').click();
    const file = dialog(page).locator('input[type=file]');
    await file.setInputFiles(csv('centres.csv', 'code;owner;limit\n0042;ana;1.200\n'));
    await expectText(dialog(page), 'Line 2: "1.200" could be 1.2 or 1200');
    expect(await button(dialog(page), 'Save').isDisabled()).toBe(true);
    await file.setInputFiles(csv('centres.csv', 'code;owner;limit\n0042;ana;1.200,50\n'));
    await expectText(dialog(page), 'New rows: 1 (0042)');
    await look(page, 'table-preview');
    await confirm(page, 'Save');
    await page.getByRole('cell', { name: '0042' }).waitFor();
    expect((await get('/tables/centres')).rows).toEqual([{ code: '0042', owner: 'ana', limit: 1200.5 }]);

    await turnTo(page, '/admin/balances');
    await button(page, 'Import').click();
    await file.setInputFiles(csv('b.csv', 'Name,Amount\nleave:ana,25\n'));
    await expectText(dialog(page), 'leave:ana');
    await confirm(page, 'Save');
    await expectText(page.getByRole('row', { name: /leave:ana/ }), /25\s+0\s+0\s+25/);

    await turnTo(page, '/admin/connections');
    await button(page, 'Add a connection').click();
    await dialog(page).getByLabel('Name').fill('erp');
    await dialog(page).getByLabel('Address').fill(`${app.server.url}/erp`);
    await group(page, 'Headers').getByRole('button').click();
    await input(group(page, 'Headers'), 'Name').fill('Authorization');
    await input(page, 'Secret value').fill('Bearer x');
    await confirm(page, 'Save');
    await button(page, 'Edit').click();
    await confirm(page, 'Save');
    expect((await get('/connections/erp')).headerNames).toEqual(['authorization']);

    await turnTo(page, '/admin/people?name=ana');
    await button(page, 'Edit').click();
    await input(group(page, 'Attributes'), 'Value').fill('4');
    await look(page, 'attributes');
    await confirm(page, 'Save');
    expect((await get('/users/ana')).attributes).toEqual({ grade: 4 });

    const phone = await app.open('sam', '/admin/balances', { ...PHONE, locale: 'zh-CN' });
    await phone.getByText('leave:ana').waitFor();
    await look(phone, 'balances-phone');
  });

  it('builds a flow with formulas, and publishes it beside its decision', async () => {
    await app.server.deploy('decisions', readPackage('examples/decisions'));
    const text =
      'flow: buy\nform: {type: object, required: [net], properties: {net: {type: number}, who: {type: string}}}\nstart: sign\noutcomes: [done]\nsteps:\n  sign: {by: {manager: 1}, forward: {approve: done}}\n';
    await app.server.ok('admin', 'PUT', '/flow-drafts/buy', { text, revision: 0, basedOn: null });
    await app.server.ok('admin', 'PUT', '/tables/sites', { key: 'id', rows: [{ id: '01', town: 'Oslo' }] });
    const page = await app.open('sam', '/designer?flow=buy');
    await tab(page, 'Form');
    await button(page, 'Add a field').click();
    await input(dialog(page), 'Label').fill('Gross');
    await choose(input(dialog(page), 'Type'), 'Money');
    await confirm(page, 'Add');
    await choose(input(page, 'Filled in by'), 'A formula');
    const formula = input(page, 'Formula');
    for (const typed of ['da', 'n']) {
      await formula.pressSequentially(typed);
      await page.locator('[data-combobox-selected]').waitFor();
      if (typed === 'n') await look(page, 'formula');
      await formula.press('Enter');
    }
    await formula.pressSequentially(' * 2');
    expect(await formula.inputValue()).toBe('data.net * 2');

    await button(page, 'Back to the list').click();
    await button(page, 'Add a field').click();
    await input(dialog(page), 'Label').fill('Centre');
    await choose(input(dialog(page), 'Type'), 'Choice from a table');
    await confirm(page, 'Add');
    await choose(input(page, 'Table'), 'sites');
    await choose(input(page, 'Column that people see'), 'town');
    // The preview starts afresh, a moment after each change.
    await expect
      .poll(
        async () => {
          await page.getByRole('combobox', { name: 'Centre' }).click();
          return page.getByRole('option', { name: 'Oslo' }).count();
        },
        { timeout: 15_000, interval: 300 },
      )
      .toBe(1);

    await tab(page, 'Steps');
    await button(page, 'Add a step').click();
    await dialog(page).getByRole('textbox').first().fill('Who');
    await page.getByLabel('A decision table fills in fields').check();
    await confirm(page, 'Add');
    await choose(input(page, 'Decision'), 'Approver');
    for (const [name, value] of [
      ['amount', 'data.gross'],
      ['category', "'Software'"],
    ]) {
      await button(group(page, 'Its inputs'), 'Add a value').click();
      await input(page, `Formula for “${name}”`).fill(value);
    }
    await button(group(page, 'Fields to fill from result'), 'Add a value').click();
    await choose(input(group(page, 'Fields to fill from result'), 'What gets the value'), 'who');
    await input(page, 'Formula for “who”').fill('string(result)');
    await look(page, 'decide');
    await tab(page, 'Settings');
    await input(page, 'Pattern').fill('B-{00}');
    await button(page, 'Draw on a balance').click();
    await input(page, 'Its name, as a formula').fill("'budget'");
    await input(page, 'Amount').fill('data.gross');
    await look(page, 'policy-settings');
    await button(page, 'Publish').click();
    await dialog(page)
      .getByRole('button', { name: /^Publish/ })
      .click();
    await expect.poll(async () => (await app.server.call('admin', 'GET', '/flows/buy/source')).status).toBe(200);
    const { files } = await get('/deployments/decisions/versions/2');
    expect(Object.keys(files).sort()).toEqual(['approver.dmn', 'buy.flow.yaml']);
    expect(parse(files['buy.flow.yaml'])).toMatchObject({
      form: { properties: { gross: { currency: 'EUR' }, centre: { table: 'sites', label: 'town' } } },
      computed: { gross: 'data.net * 2' },
      number: 'B-{00}',
      holds: [{ balance: "'budget'", amount: 'data.gross', spendOn: ['done'] }],
      steps: { who: { decide: { decision: 'Approver', set: { who: 'string(result)' } } } },
    });
  });

  it('opens every kind of step, and tries them out', async () => {
    await app.server.deploy('part', {
      'part.flow.yaml':
        'flow: part\nform: {type: object, properties: {amount: {type: number}}}\nstart: a\noutcomes: [ok]\nsteps:\n  a: {by: {manager: 1}, forward: {approve: ok}}\n',
    });
    await app.server.deploy('policy', {
      'policy.flow.yaml': readFileSync('test/web/fixtures/policy.flow.yaml', 'utf8'),
    });
    const page = await app.open('sam', '/designer?flow=policy');
    for (const [step, label] of [
      ['(start)', 'Nobody acts here'],
      ['each', 'Field that gets the results'],
      ['paid', 'Name of the message'],
      ['sign', 'A person has the authority if'],
      ['send', 'What is sent'],
    ]) {
      await box(page, `step:${step}`).dispatchEvent('click');
      await page.getByText(label).waitFor();
    }
    await look(page, 'http');
    await tab(page, 'Form');
    await page
      .getByRole('button', { name: /^total/i })
      .first()
      .click();
    await page.getByLabel('Show it even where').check();
    await input(page, 'Ref').waitFor();
    expect(await page.getByText(/results/).count()).toBe(0);
    await look(page, 'reveal');
    await tab(page, 'YAML');
    await page.locator('.cm-content').press('Control+End');
    await expectText(page.locator('.cm-content'), /reveal:\s+(\[|- )total/);
    await tab(page, 'Try out');
    await page.getByText('Pretend people').click();
    await page.getByLabel('Cost').fill('50');
    await page.getByLabel('Unit').fill('USD');
    await button(page, 'Add a row').first().click();
    await page.getByLabel('Price').fill('70');
    await button(page, 'Who they are').click();
    await input(group(page, 'Attributes'), 'Value').fill('50');
    await button(page, 'Send the request').click();
    await button(page, 'Approve').click();
    await button(page, 'End them').click();
    await expectText(group(page, 'send'), '/a/50/b/USD');
    await input(page, 'The answer, as JSON').fill('{"ref": "R1"}');
    await look(page, 'trial-call');
    await page.getByText('50 of data.cost').waitFor();
    await button(page, 'Answer').click();
    await button(page, 'Send it').click();
    await page.getByText('The case ended: Done').waitFor();
  });

  it("shows a broken rule beside its field, in the reader's language, until it is mended", async () => {
    const rules = [{ check: 'data.cost > 0', message: 'Too little.', field: 'cost' }];
    const steps = { a: { by: { manager: 1 }, forward: { approve: 'ok' } } };
    const translations = { 'zh-CN': { 'Too little.': '金额太小。' } };
    const flow = {
      flow: 'ruled',
      form: { type: 'object', required: ['cost'], properties: { cost: { type: 'number' } } },
      rules,
      start: 'a',
      outcomes: ['ok'],
      steps,
      translations,
    };
    await app.server.deploy('ruled', { 'ruled.flow.yaml': JSON.stringify(flow) });
    const page = await app.open('ana', '/new?flow=ruled', { locale: 'zh-CN' });
    await page.getByLabel('Cost').fill('0');
    await button(page, '提交申请').click();
    await page.getByText('金额太小。').first().waitFor();
    expect(await page.getByLabel('Cost').getAttribute('aria-invalid')).toBe('true');
    await page.getByLabel('Cost').fill('1');
    await expect.poll(() => page.locator('[aria-invalid=true]').count()).toBe(0);
  });
});
