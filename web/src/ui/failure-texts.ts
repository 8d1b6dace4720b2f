import { defineTexts } from '../i18n/texts.ts';

/** By the `reason` that the server gives for the refusals that people commonly meet. */
const reasons = {
  'task-gone': 'This task has been decided or withdrawn, or someone else has taken it.',
  'task-on-hold': 'This task is on hold.',
  ended: 'This case has ended.',
  halted: 'This case is on hold until an administrator lets it go on.',
  'key-reused': 'An earlier try did arrive, so this one was left out.',
  inactive: 'The account of {{name}} is not active.',
  excluded: 'This task may not go to {{name}}.',
  'own-request': '{{name}} made the request, and cannot decide on it.',
  'acted-before': '{{name}} has acted in an earlier step, and may not act in this one too.',
  'has-vote': '{{name}} already has a vote in this step.',
  twin: 'Your account counts as the same person as {{name}}, who has voted here or may not. Delegate the task, or ask an administrator to mend the two accounts.',
  participant: '{{name}} already takes part in this step.',
  clash: 'Someone else has changed the same value since you read it.',
  'same-address': '{{name}} already has this mail address.',
  'same-id': 'The id differs only in letter case from that of {{name}}.',
  'manager-loop': 'Managers would form a loop through {{name}}.',
  self: 'You cannot name yourself here.',
  'not-in-role': '{{name}} does not have the role that this needs.',
  'other-department': '{{name}} is not in the requester’s department.',
};

export function isWorded(reason: string): reason is keyof typeof reasons {
  return Object.hasOwn(reasons, reason);
}

export const { text } = defineTexts(
  'failures',
  {
    kinds: {
      offline: { title: 'The server cannot be reached', advice: 'Check your connection, then try again.' },
      invalid: { title: 'That was not accepted', advice: 'Correct it and try again.' },
      signedOut: { title: 'You are not signed in', advice: 'Sign in and try again.' },
      forbidden: { title: 'You may not do that', advice: 'Ask an administrator if you think that you should.' },
      missing: { title: 'Not found', advice: 'It may have been removed, or not be shared with you. Check the link.' },
      conflict: { title: 'That is not possible now', advice: 'Look at the current state, then decide again.' },
      tooLarge: { title: 'That is too large', advice: 'Make it smaller and try again.' },
      tooMany: { title: 'Too many attempts', advice: 'Wait a little, then try again.' },
      failed: { title: 'Something went wrong', advice: 'Try again, and tell an administrator if it keeps happening.' },
    },
    reasons,
  },
  {
    kinds: {
      offline: { title: '无法连接服务器', advice: '请检查网络后重试。' },
      invalid: { title: '提交的内容有误', advice: '请更正后重试。' },
      signedOut: { title: '你尚未登录', advice: '请登录后重试。' },
      forbidden: { title: '你无权执行此操作', advice: '如需权限，请联系管理员。' },
      missing: { title: '未找到', advice: '它可能已被删除，或你无权查看。请检查链接。' },
      conflict: { title: '当前无法执行此操作', advice: '请查看最新状态后再决定。' },
      tooLarge: { title: '内容过大', advice: '请缩减后重试。' },
      tooMany: { title: '尝试次数过多', advice: '请稍后再试。' },
      failed: { title: '出错了', advice: '请重试；如果问题持续，请联系管理员。' },
    },
    reasons: {
      'task-gone': '此任务已被处理、撤回，或已由他人认领。',
      'task-on-hold': '此任务已挂起。',
      ended: '此申请已结束。',
      halted: '此申请已暂停，需由管理员恢复。',
      'key-reused': '此前的一次提交已经送达，因此本次未再提交。',
      inactive: '{{name}}的账号已停用。',
      excluded: '此任务不能交给{{name}}。',
      'own-request': '{{name}}是发起人，不能审批自己的申请。',
      'acted-before': '{{name}}已参与此前的环节，不能再参与此环节。',
      'has-vote': '{{name}}在此环节已有表决权。',
      twin: '你的账号与{{name}}被视为同一人，而该账号已在此环节表决或无权表决。请转办此任务，或请管理员处理这两个账号。',
      participant: '{{name}}已是此环节的参与人。',
      clash: '在你查看之后，其他人修改了同一内容。',
      'same-address': '{{name}}已使用此邮箱地址。',
      'same-id': '此账号与{{name}}的账号仅大小写不同。',
      'manager-loop': '上下级关系将经由{{name}}形成循环。',
      self: '此处不能指定你自己。',
      'not-in-role': '{{name}}不具备所需的角色。',
      'other-department': '{{name}}与发起人不在同一部门。',
    },
  },
);
