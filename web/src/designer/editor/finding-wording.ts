import { useLabel } from '../../i18n/names.ts';
import { useText as useInputText } from '../inputs/texts.ts';
import { fieldsOf } from '../model/fields.ts';
import { type FlowFile, stepNamed, stepTitle } from '../model/flow.ts';
import type { Finding } from '../server.ts';
import { useText } from './finding-texts.ts';

/** These cover too many causes for one sentence, and come from editing the YAML, so the checker's own words follow. */
const NEED_DETAIL: Finding['code'][] = [
  'yaml',
  'too-large',
  'unknown-key',
  'invalid-value',
  'invalid-step',
  'invalid-form',
  'invalid-condition',
  'unchecked',
];

const ABOUT_FIELDS: Finding['code'][] = [
  'may-be-empty',
  'not-editable',
  'not-people',
  'not-fillable',
  'hidden-title',
  'hidden-with-source',
  'not-derived',
];

/** In the reader's language and the panels' terms. */
export function useWording(flow?: FlowFile): (finding: Finding) => { summary: string; detail?: string } {
  const t = useText();
  const label = useLabel();
  const inputText = useInputText();
  const personal = { 'initiator.department': 'department', 'initiator.manager': 'manager' } as const;
  function titleOf(name: string, code: Finding['code']): string {
    if (!flow || ['empty-role', 'unknown-calendar', 'duplicate-title', 'unused-translation'].includes(code))
      return name;
    if (name === 'initiator.department' || name === 'initiator.manager')
      return inputText(`condition.${personal[name]}`);
    const field = fieldsOf(flow.form).find((one) => [one.name, `data.${one.name}`].includes(name));
    if (field && ABOUT_FIELDS.includes(code)) return field.title;
    return stepNamed(flow, name) ? stepTitle(flow, name) : code.startsWith('unknown-') ? name : label(name);
  }
  return ({ code, message }) => {
    if (code === 'unknown-step' && flow && Object.keys(flow.steps).length === 0) return { summary: t('noSteps') };
    const quoted = [...message.replace(/^In the (condition|expression) ".*?": /s, '').matchAll(/"([^"]*)"/g)];
    const [first = '', second = ''] = quoted.map(([, name = '']) => titleOf(name, code));
    const detail = NEED_DETAIL.includes(code) ? message : undefined;
    return { summary: t(`codes.${code}`, { first, second }), detail };
  };
}
