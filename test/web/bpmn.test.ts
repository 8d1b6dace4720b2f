import { beforeAll, describe, expect, it } from 'vitest';
import { readPackage } from '../../src/engine/packages/read.ts';
import { flows, model, tasks } from '../languages/bpmn/models.ts';
import { expectAccessible, expectText, hasChromium, PHONE, screenshot, turnTo, useApp } from './harness.ts';
import { button } from './office.ts';

describe.runIf(hasChromium)('BPMN', () => {
  const app = useApp();
  beforeAll(async () => {
    await app.server.user('ada', { admin: true });
    await app.server.role('legal', ['lena']);
    await app.server.role('buyers', ['priya']);
    await app.server.deploy('equipment', readPackage('examples/equipment'));
  });
  const mark = (page, element, kind) => page.locator(`[data-element="${element}"][data-kind=${kind}]`);
  const shape = (page, id) => page.locator(`.djs-element[data-element-id="${id}"]`);

  it('starts with a form and decides with one, and loads no drawing library for that', async () => {
    const page = await app.open('lena', null, PHONE);
    const scripts = [];
    page.on('request', (request) => scripts.push(request.url()));
    await page.goto('/new');
    await page.getByRole('link', { name: 'Borrow equipment' }).click();
    await page.getByLabel('What do you need?').fill('Drone');
    await button(page, 'Start').click();
    await page.locator('[aria-invalid=true]').waitFor();
    await page.getByLabel('Its value').fill('900');
    await screenshot(page, 'bpmn-start');
    await button(page, 'Start').dblclick();
    await page.getByRole('link', { name: 'Review the loan' }).click();
    await expectText(page.getByRole('region', { name: 'Details' }), /Drone[\s\S]*900/);
    await page.getByLabel('Your decision').first().click();
    await page.getByText('Lend it').click();
    await expectAccessible(page);
    await screenshot(page, 'bpmn-task');
    await button(page, 'Complete').click();
    await expect
      .poll(() => app.server.list('admin', '/instances?process=equipment'))
      .toMatchObject([{ steps: ['hand-out'], data: { item: 'Drone', days: 7, needsReview: true, verdict: 'lend' } }]);
    expect(scripts.filter((url) => /canvas|editor|live-diagram/.test(url))).toEqual([]);
  });

  it('shows what has changed in an open task before it can be decided, and keeps what was typed', async () => {
    const data = { item: 'Lens', value: 900 };
    const { id, tasks: open } = await app.server.ok('lena', 'POST', '/instances', { process: 'equipment', data });
    const page = await app.open('lena', `/tasks/${open[0].id}`, PHONE);
    await page.getByLabel('Your decision').first().click();
    await page.getByText('Lend it').click();
    for (const value of [2000, 9000])
      await app.server.ok('admin', 'POST', `/instances/${id}/data`, { data: { value } });
    await expectText(page.getByRole('alert').filter({ hasText: 'changed while' }), /900[\s\S]*9,?000/);
    expect(await button(page, 'Complete').count()).toBe(0);
    await expectAccessible(page);
    await screenshot(page, 'bpmn-task-changed');
    await button(page, 'I have seen the changes').click();
    await expectText(page.getByRole('region', { name: 'Details' }), /9,?000/);
    await button(page, 'Complete').click();
    await expect
      .poll(() => app.server.ok('admin', 'GET', `/instances/${id}`))
      .toMatchObject({ steps: ['hand-out'], data: { value: 9000, verdict: 'lend' } });
  });

  it('shows tokens and incidents on a model with no drawing, and lets an administrator mend it', async () => {
    await app.server.deploy('stuck', {
      'p.bpmn': model(`<exclusiveGateway id="or"/>${tasks('a', 'b')}${flows('start or a?ok b end')}`, { id: 'stuck' }),
    });
    const { id } = await app.server.ok('ada', 'POST', '/instances', { process: 'stuck' });
    const page = await app.open('ada', `/admin/instances/${id}`);
    await mark(page, 'or', 'incidents').waitFor();
    expect(await page.locator('.bjs-powered-by').isVisible()).toBe(true);
    expect(await page.locator('.djs-connection').count()).toBe(4);
    await screenshot(page, 'bpmn-incident');
    const dialog = page.getByRole('dialog');
    await button(page, 'Set a variable').click();
    await dialog.getByLabel('Name').fill('ok');
    await dialog.getByLabel('Value').fill('yes');
    await button(dialog, 'Set a variable').click();
    await expectText(dialog, 'Write a number');
    await dialog.getByLabel('Value').fill('true');
    await button(dialog, 'Set a variable').click();
    await page.getByRole('button', { name: /^Retry/ }).click();
    await mark(page, 'a', 'active').waitFor();
    await button(page, 'Move a token').click();
    for (const [label, name] of [
      ['Cancel the tokens at', 'a'],
      ['Start a token before', 'b'],
    ]) {
      await dialog.getByLabel(label).first().click();
      await page.getByRole('option', { name, exact: true }).last().click();
    }
    await button(dialog, 'Move a token').click();
    await mark(page, 'b', 'active').waitFor();
    expect([await mark(page, 'a', 'active').count(), await mark(page, 'or', 'completed').innerText()]).toEqual([
      0,
      '1',
    ]);
  });

  it('marks a finding on its element, publishes once, and does not overwrite a newer version', async () => {
    const page = await app.open('ada', '/models');
    await page.getByRole('link', { name: 'Borrow equipment' }).click();
    await shape(page, 'assess').click();
    await page.getByLabel('Decision', { exact: true }).fill('needs-reveiw');
    await page.keyboard.press('Enter');
    await mark(page, 'assess', 'error').waitFor();
    expect(await button(page, 'Publish').isDisabled()).toBe(true);
    await screenshot(page, 'bpmn-editor');
    await button(page, 'Undo').click();
    await shape(page, 'review').click();
    await page.getByLabel('Candidate roles').fill('buyers');
    await shape(page, 'hand-out').click();
    await page.getByText('The check finds nothing wrong.').waitFor();
    await button(page, 'Publish').dblclick();
    await page.getByText('equipment · Version 2').waitFor();
    const { files } = await app.server.ok('admin', 'GET', '/deployments/equipment/versions/2');
    expect(files['equipment.bpmn'].match(/candidateGroups="buyers"|formField id=/g)).toHaveLength(4);

    await app.server.deploy('equipment', files);
    await page.getByLabel('Name', { exact: true }).fill('Give it');
    await page.keyboard.press('Enter');
    await button(page, 'Publish').click();
    await page.getByText('Someone has deployed under this name').waitFor();
  });

  it('draws a new model that runs, in Chinese', async () => {
    const page = await app.open('ada', '/models?new', { locale: 'zh-CN' });
    await page.getByLabel('标识', { exact: true }).fill('drawn');
    await page.keyboard.press('Enter');
    await shape(page, 'start').click();
    await page.locator('.djs-context-pad [data-action="append.append-task"]').click();
    await page.keyboard.type('Look');
    await page.keyboard.press('Enter');
    await page.locator('.djs-context-pad [data-action="replace"]').click();
    await page.getByText('用户任务').click();
    await page.getByLabel('办理人').fill('lena');
    await page.keyboard.press('Enter');
    await screenshot(page, 'bpmn-new-zh');
    await button(page, '发布').click();
    await page.getByText('drawn · 版本 1').waitFor();
    const { id, tasks: open } = await app.server.ok('ada', 'POST', '/instances', { process: 'drawn' });
    expect(open).toMatchObject([{ owner: 'lena' }]);
    await page.setViewportSize(PHONE.viewport);
    await turnTo(page, `/admin/instances/${id}`);
    await mark(page, open[0].step, 'active').waitFor();
    await page.getByRole('link', { name: 'Look' }).waitFor();
    await screenshot(page, 'bpmn-instance-zh');
  });
});
