import { beforeAll, describe, expect, it } from 'vitest';
import { choose, order, row, submit, takeJob } from './admin-support.ts';
import { expectAccessible, expectText, hasChromium, PHONE, screenshot, turnTo, useApp } from './harness.ts';
import { button, furnish, pick, section, start } from './office.ts';

const flow = (name: string, step = 'check') => `flow: ${name}
title: The ${name}
start: ${step}
steps:
  ${step}:
    by: {role: audit}
    due: {in: 1 second}
    forward: {approve: approved}
outcomes: [approved]
`;

describe.runIf(hasChromium)('what an administrator is told', () => {
  const app = useApp();
  const read = (route: string) => app.server.ok('admin', 'GET', route);
  const cases: string[] = [];
  beforeAll(async () => {
    const { server } = app;
    await furnish(server);
    await server.user('lena', { name: 'Lena Müller', email: 'lm@example.org' });
    await server.user('tom', { name: 'Tom Ito', manager: 'lena' });
    await server.role('audit', ['lena']);
    await server.deploy('desk', { 'a.flow.yaml': flow('memo'), 'b.flow.yaml': flow('note') });
    for (let count = 0; count < 3; count++) cases.push(await start(server, 'memo', {}));
  });

  it('counts and lists overdue tasks, but not suspended ones', async () => {
    await app.server.ok('admin', 'POST', `/instances/${cases[0]}/suspend`);
    await start(app.server, 'trip', { purpose: 'Fair', budget: 10 });
    await expect.poll(async () => (await read('/statistics/totals')).overdueTasks).toBe(2);
    const page = await app.open('sam', '/admin/overview');
    await page.getByRole('link', { name: 'Overdue tasks 2' }).click();
    await expect.poll(() => row(page, 'Lena Müller').count()).toBe(2);
    expect(await page.getByRole('row').count()).toBe(3);
    await expectAccessible(page);
    await screenshot(page, 'admin/overdue');
    await app.server.ok('admin', 'POST', `/instances/${cases[0]}/resume`);
  });

  it('asks before a flow is dropped, takes a double click once, and tells refused cases apart', async () => {
    const page = await app.open('sam', '/admin/deployments/upload?name=desk');
    await choose(page, 'Choose files or a zip', { 'a.flow.yaml': flow('memo', 'other') });
    await button(page, 'Deploy').click();
    await expectText(page.getByRole('alert'), 'These files lack The note');
    expect((await read('/deployments/desk')).current).toBe(1);
    await button(page, 'Deploy anyway').dblclick();
    await page.getByText('Version 2 of desk is deployed').waitFor();
    await page.getByText('This version lacks "note"').waitFor();
    await screenshot(page, 'admin/dropped');
    expect((await read('/deployments/desk')).current).toBe(2);

    await page.getByRole('link', { name: 'Open the deployment' }).click();
    await button(page, 'Move to the current version').click();
    for (const id of cases) await expectText(page.getByRole('dialog'), new RegExp(`Ana Novak · .* · ${id.slice(-6)}`));
  });

  it('finds a person without their accents, names their duties, and hands those over', async () => {
    expect(await app.server.list('ana', '/users?search=lm@example')).toEqual([]);
    expect(await app.server.list('admin', '/users?search=LM@example')).toMatchObject([{ id: 'lena' }]);
    const page = await app.open('sam', '/admin/people?search=muller,+lena');
    await page.getByRole('link', { name: 'Lena Müller' }).click();
    await button(page, 'Deactivate').click();
    const dialog = page.getByRole('dialog');
    await expectText(dialog, /3 open tasks\s+The memo[\s\S]*Manager of\s+Tom Ito\s+Roles\s+audit/);
    await expectAccessible(page);
    await screenshot(page, 'admin/deactivate');
    await button(page, 'Hand over first').click();
    await pick(page, 'Successor', 'Kofi Mensah');
    await submit(page, 'Hand over');
    await expectText(dialog, 'Cases: 3. Tasks: 3. Roles: 1. Direct reports: 1.');
    await screenshot(page, 'admin/handed-over');
    await dialog.getByRole('link', { name: 'The memo' }).first().click();
    await expectText(section(page, 'Open tasks'), 'Kofi Mensah');

    await turnTo(page, '/admin/audit');
    await pick(page, 'About', 'Lena Müller');
    await expectText(row(page, 'Deactivated a person'), /Lena Müller\s+Sam Okada/);
    await expectText(row(page, 'Tom Ito'), 'Manager: Lena Müller → Kofi Mensah');
    await expect.poll(() => row(page, 'Deployed a package').count()).toBe(0);
    await screenshot(page, 'admin/audit-of-one');
    await page.getByLabel('Kind of change').selectOption('Roles');
    await expect.poll(() => row(page, 'Deactivated a person').count()).toBe(0);
    await expectText(row(page, 'Sam Okada'), /Added: Kofi Mensah\s+Removed: Lena Müller/);
    await page.getByLabel('Until').fill('2020-01-01');
    await page.getByText('No change was found').waitFor();
    expect(await app.server.list('admin', '/audit?search=muller+handed&actor=sam')).toMatchObject([{ target: 'lena' }]);
    expect(await app.server.list('admin', '/audit?search=muller+handed&actor=ana')).toEqual([]);
  });

  it('says whose tokens stop with an administrator, and then marks them', async () => {
    const { server } = app;
    await server.user('wen', { name: 'Wen Li', admin: true });
    await server.user('erp', { name: 'ERP robot' });
    await server.ok('wen', 'POST', '/users/erp/tokens', { label: 'Orders' });
    const page = await app.open('sam', '/admin/people?name=wen', { ...PHONE, locale: 'zh-CN' });
    await button(page, '停用').click();
    await expectText(page.getByRole('dialog'), /令牌将停用[\s\S]*ERP robot/);
    expect(await button(page, '先交接').count()).toBe(0);
    await expectAccessible(page);
    await screenshot(page, 'admin/tokens-will-stop');
    await submit(page, '停用');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await turnTo(page, '/admin/people?name=erp');
    await page.getByText('创建人已不再是管理员。').waitFor();
    await screenshot(page, 'admin/token-stopped');
  });

  it('marks a deactivated person, refuses to import new duties for them, and asks before an edit is lost', async () => {
    const { server } = app;
    await server.user('uma', { name: 'Uma Rao' });
    await server.user('vic', { name: 'Vic Low', manager: 'uma' });
    await server.role('panel', ['uma', 'ana']);
    await server.user('uma', { name: 'Uma Rao', active: false });
    const page = await app.open('sam', '/admin/people?name=vic');
    await expectText(section(page, 'Details'), /Uma Rao\s*Deactivated/i);

    await turnTo(page, '/admin/people/import');
    const csv = 'id,name,manager,roles\nvic,Vic Low,uma,\nzed,Zed,uma,\numa,Uma Rao,,panel;finance\n';
    await choose(page, 'Choose a CSV file', { 'staff.csv': csv });
    await expectText(page.getByRole('alert'), /Line 3: The manager "uma" is deactivated.\s+Line 4: .*"finance"/);
    expect(await page.getByRole('alert').innerText()).not.toContain('Line 2');

    await turnTo(page, '/admin/roles?name=panel');
    await expectText(section(page, 'Members'), /Uma Rao\s*Deactivated/i);
    await button(page, 'Move Ana Novak up').click();
    await page.getByRole('link', { name: 'Calendars' }).click();
    await submit(page, 'Cancel');
    await button(page, 'Save').dblclick();
    await page.getByText('The role was saved.').waitFor();
    expect(await server.list('admin', '/audit?kind=role&actor=sam&search=panel')).toHaveLength(1);
    expect(await page.getByRole('alert').count()).toBe(0);
    await button(page, 'Move Ana Novak down').click();
    await page.getByRole('link', { name: 'Calendars' }).click();
    await submit(page, 'Leave');
    await button(page, 'Add a calendar').waitFor();
    expect((await read('/roles/panel')).members).toEqual(['ana', 'uma']);
  });

  it('offers to resume a suspended case before its incident is retried', async () => {
    await app.server.deploy('order', order);
    const id = await start(app.server, 'order', { item: 'Lamp' });
    await (await takeJob(app.server, 'buyer'))('fail', { message: 'Closed.', retry: false });
    await app.server.ok('admin', 'POST', `/instances/${id}/suspend`);
    const page = await app.open('sam', '/admin/incidents');
    await button(row(page, 'Lamp'), 'Resume first').click();
    await button(row(page, 'Lamp'), 'Retry').click();
    await expect.poll(() => app.server.list('admin', `/incidents?instance=${id}`)).toEqual([]);
  });

  it('lists an added participant in the audit log, by name', async () => {
    const id = await start(app.server, 'contract', { party: 'Contoso', value: 1 });
    await app.server.ok('sam', 'POST', `/instances/${id}/participants`, { role: 'reviewers', user: 'omar' });
    await app.server.ok('sam', 'DELETE', `/instances/${id}/participants/reviewers/omar`);
    const page = await app.open('sam', '/admin/audit?about=omar');
    for (const change of ['Added a participant', 'Removed a participant'])
      await expectText(row(page, change), /Contoso\s+Sam Okada[\s\S]*Omar Haddad/);
  });

  it('says so when the next page of a list cannot be loaded', async () => {
    app.expectFault(/Failed to load resource/);
    const csv = ['id,name', ...Array.from({ length: 50 }, (_, index) => `temp${index},Temp ${index}`)].join('\n');
    await app.server.ok('admin', 'POST', '/people-import', { csv, apply: true });
    const page = await app.open('sam', '/admin/people');
    await page.route('**/api/users?*cursor=*', (route) => route.abort());
    await button(page, 'Show more').click();
    await expectText(page.getByRole('alert'), 'The server cannot be reached');
    await page.unrouteAll();
    await button(page, 'Show more').click();
    await page.getByRole('link', { name: '陈伟' }).waitFor();
  });

  it('says what is wrong in Chinese, beside the field', async () => {
    const page = await app.open('sam', '/admin/calendars', { ...PHONE, locale: 'zh-CN' });
    await button(page, '添加日历').click();
    await page.getByRole('textbox', { name: '名称' }).fill('day');
    await page.getByRole('combobox', { name: '时区' }).fill('new york');
    await page.getByRole('option', { name: 'America/New_York' }).click();
    await button(page, '添加时段').click();
    await page.getByLabel('开始').last().fill('16:00');
    await page.getByLabel('结束').last().fill('18:00');
    await button(page, '保存').click();
    await expectText(page.getByRole('group', { name: '工作时间' }), '每个时段须在前一时段结束后开始');
    await screenshot(page, 'admin/calendar-fault');
    await page.getByLabel('开始').last().fill('17:30');
    await submit(page, '保存');
    expect((await read('/calendars/day')).timeZone).toBe('America/New_York');

    await turnTo(page, '/admin/people/import');
    await choose(page, '选择 CSV 文件', { 'staff.csv': 'id,name,manager\nzed,Zed,ghost\n' });
    await expectText(page.getByRole('alert'), '第 2 行：没有“ghost”这个人。');
    await choose(page, '重新选择文件', { 'staff.csv': 'id,name,name\nzed,Zed,Zed\n' });
    await expectText(page.getByRole('alert'), '有两列都表示“name”。');
    await turnTo(page, '/admin/audit');
    await page.getByText('保存日历').waitFor();
    await expectAccessible(page);
    await screenshot(page, 'admin/audit-phone');
  });
});
