import { defineTexts } from '../../i18n/texts.ts';

const kinds = {
  task: 'A new task',
  reminder: 'A reminder',
  escalation: 'An escalation',
  notification: 'A notification',
  copy: 'A copy',
  outcome: 'An outcome',
  digest: 'A daily digest',
  reset: 'A password link',
  invitation: 'An invitation',
  access: 'A notice of access to their account',
  'tokens-stopped': 'A notice that tokens have stopped',
};

export function isKindOfMail(kind: string): kind is keyof typeof kinds {
  return Object.hasOwn(kinds, kind);
}

export const { useText } = defineTexts(
  'admin-undelivered',
  {
    title: 'Undelivered',
    subtitle:
      'Mail, chat messages, webhooks and SOAP replies that are failing or were given up. Mend the cause, then send them again.',
    empty: { title: 'Nothing is undelivered', hint: 'Mail and webhooks that fail are listed here.' },
    to: 'To',
    webhook: 'Webhook {{name}}',
    reply: 'SOAP reply to {{name}}',
    error: 'Last error',
    next: 'Next attempt',
    givenUp: 'Given up',
    attempts_one: '{{count}} attempt so far',
    attempts_other: '{{count}} attempts so far',
    resend: 'Send again',
    resendAll: 'Send all again',
    resent: 'Sending {{count}} again',
    discard: { button: 'Discard', title: 'Discard this delivery?', hint: 'It will never be sent.' },
    stopped: 'The webhook {{name}} answered 410 Gone, so it is told of no more events.',
    restart: 'Start it again',
    kinds,
  },
  {
    title: '未送达',
    subtitle: '发送失败或已放弃的邮件、聊天消息、Webhook 和 SOAP 应答。请先排除原因，再重新发送。',
    empty: { title: '没有未送达的内容', hint: '发送失败的邮件和 Webhook 会列在这里。' },
    to: '接收方',
    webhook: 'Webhook {{name}}',
    reply: '发往 {{name}} 的 SOAP 应答',
    error: '最近的错误',
    next: '下次尝试',
    givenUp: '已放弃',
    attempts_other: '已尝试 {{count}} 次',
    resend: '重新发送',
    resendAll: '全部重新发送',
    resent: '正在重新发送 {{count}} 项',
    discard: { button: '丢弃', title: '丢弃此项？', hint: '丢弃后将不再发送。' },
    stopped: 'Webhook {{name}} 返回了 410 Gone，已停止向其推送事件。',
    restart: '重新启用',
    kinds: {
      task: '新任务',
      reminder: '催办提醒',
      escalation: '超期上报',
      notification: '通知',
      copy: '抄送',
      outcome: '审批结果',
      digest: '每日摘要',
      reset: '密码链接',
      invitation: '邀请',
      access: '账号访问权限提醒',
      'tokens-stopped': '令牌停用提醒',
    },
  },
);
