import type { AccessKind } from '../people/access-notices.ts';
import type { Notice, NoticeKind } from './notices.ts';

/** Plain text, so that nothing a user wrote can be markup. */
export type Letter = { subject: string; text: string };

type Wording = Record<NoticeKind, (title: string, outcome?: string) => string> & {
  from(name: string): string;
  digest(count: number): string;
  footer(settingsUrl: string): string;
  resetSubject: string;
  reset(link: string): string;
  invitationSubject: string;
  invitation(link: string): string;
  administrator: string;
  access: Record<AccessKind, (issuer: string) => string>;
  accessAdvice(settingsUrl: string): string;
  tokensStopped(keeper: string): string;
  tokensAdvice: string;
  open: string;
  decided(title: string, action: string): string;
  notYours: string;
  changed: string;
  needsMore: string;
  gone: string;
};

const ENGLISH: Wording = {
  task: (title) => `For you to decide: ${title}`,
  reminder: (title) => `Reminder: ${title}`,
  escalation: (title) => `Overdue, and escalated to you: ${title}`,
  notification: (title) => `A notification for you: ${title}`,
  copy: (title) => `Copied to you: ${title}`,
  outcome: (title, outcome) => `Ended as ${outcome}: ${title}`,
  from: (name) => ` (from ${name})`,
  digest: (count) => `Your daily digest: ${count} ${count === 1 ? 'item' : 'items'}`,
  footer: (url) => `Opening a link decides nothing. Choose how you get this mail at ${url}`,
  resetSubject: 'Set a new password',
  reset: (link) => `Set a new password within an hour at\n${link}\n\nIf you did not ask for this, ignore it.`,
  invitationSubject: 'Choose your password',
  invitation: (link) => `An administrator invites you to choose a password, within seven days, at\n${link}`,
  administrator: 'An administrator',
  access: {
    token: (issuer) => `${issuer} made a token that acts as you`,
    link: (issuer) => `${issuer} made a link that sets your password`,
    address: (issuer) => `${issuer} changed your mail address`,
  },
  accessAdvice: (url) =>
    `Whatever is done in your name this way also names them. If you did not expect this, tell an administrator. You can see your tokens, and revoke them, at\n${url}`,
  tokensStopped: (keeper) => `The tokens that ${keeper} made have stopped`,
  tokensAdvice:
    'That person is no longer an active administrator, and may have kept them. Make new tokens for the programs that act as these people:',
  open: 'Open',
  decided: (title, action) => `You chose "${action}": ${title}`,
  notYours: 'Nothing was decided: that button is for someone else.',
  changed: 'Nothing was decided: the case has changed since that message. Open it to see what changed.',
  needsMore: 'Nothing was decided: that choice needs a comment or other details. Open the task to give them.',
  gone: 'Nothing was decided: that task is closed, is on hold or is no longer yours.',
};

const CHINESE: Wording = {
  task: (title) => `待您处理：${title}`,
  reminder: (title) => `催办提醒：${title}`,
  escalation: (title) => `已超期，现上报给您：${title}`,
  notification: (title) => `您有一条通知：${title}`,
  copy: (title) => `抄送给您：${title}`,
  outcome: (title, outcome) => `已结束（${outcome}）：${title}`,
  from: (name) => `（发起人：${name}）`,
  digest: (count) => `每日摘要：${count} 项`,
  footer: (url) => `打开链接不会作出任何审批。可在此设置邮件接收方式：${url}`,
  resetSubject: '设置新密码',
  reset: (link) => `请在一小时内设置新密码：\n${link}\n\n如非本人操作，请忽略此邮件。`,
  invitationSubject: '请设置密码',
  invitation: (link) => `管理员邀请您在七天内设置密码：\n${link}`,
  administrator: '管理员',
  access: {
    token: (issuer) => `${issuer}创建了可代表您操作的令牌`,
    link: (issuer) => `${issuer}生成了可设置您密码的链接`,
    address: (issuer) => `${issuer}更改了您的邮箱地址`,
  },
  accessAdvice: (url) =>
    `由此以您的名义进行的操作都会同时记录此人。如非预期，请联系管理员。您可在此查看并吊销令牌：\n${url}`,
  tokensStopped: (keeper) => `${keeper}创建的令牌已停用`,
  tokensAdvice: '此人已不再是在职管理员，且可能留存了这些令牌。请为以下列人员身份运行的程序重新生成令牌：',
  open: '打开',
  decided: (title, action) => `您已选择“${action}”：${title}`,
  notYours: '未作出审批：该按钮是发给其他人的。',
  changed: '未作出审批：消息发出后申请内容已有变更，请打开查看。',
  needsMore: '未作出审批：该操作需要填写意见或其他内容，请打开任务填写。',
  gone: '未作出审批：该任务已结束、已暂停或不再由您处理。',
};

export function wordingFor(language = 'en'): Wording {
  return language.toLowerCase().startsWith('zh') ? CHINESE : ENGLISH;
}

/** On one line, a title cannot pass for a line of ours. */
export function noticeLine({ kind, title, from, outcome }: Notice, language?: string): string {
  const wording = wordingFor(language);
  return wording[kind](from ? title + wording.from(from) : title, outcome).replace(/[\s\p{Cc}]+/gu, ' ');
}

export function noticeLetter(notices: Notice[], isDigest: boolean, baseUrl: string, language?: string): Letter {
  const wording = wordingFor(language);
  const lines = notices.map((notice) => noticeLine(notice, language));
  const entries = notices.map(({ path }, index) => `${lines[index]}\n${baseUrl}${path}`);
  return {
    subject: isDigest ? wording.digest(notices.length) : (lines[0] ?? ''),
    text: [...entries, `-- \n${wording.footer(`${baseUrl}/settings`)}`].join('\n\n'),
  };
}

export function linkLetter(purpose: 'invitation' | 'reset', link: string, language?: string): Letter {
  const wording = wordingFor(language);
  return { subject: wording[`${purpose}Subject`], text: wording[purpose](link) };
}

/** An issuer with no name is the administrator token. */
export function accessLetter(kind: AccessKind, issuer: string | undefined, baseUrl: string, language?: string): Letter {
  const wording = wordingFor(language);
  const subject = wording.access[kind](issuer ?? wording.administrator);
  return { subject, text: `${subject}\n\n${wording.accessAdvice(`${baseUrl}/settings`)}` };
}

export function stoppedTokensLetter(keeper: string, users: string[], baseUrl: string, language?: string): Letter {
  const wording = wordingFor(language);
  const subject = wording.tokensStopped(keeper);
  const pages = users.map((id) => `${baseUrl}/admin/people/${encodeURIComponent(id)}`);
  return { subject, text: `${subject}\n\n${wording.tokensAdvice}\n${pages.join('\n')}` };
}
