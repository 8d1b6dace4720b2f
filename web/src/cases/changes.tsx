import { Alert, Button, Group, Paper, Stack, Text } from '@mantine/core';
import { FileDiff } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Fact, Facts } from '../form/data-fields.tsx';
import { Differences } from '../form/differences.tsx';
import { changesBetween, type FieldChange, own, type Schema } from '../form/schema.ts';
import { useText as useFormText } from '../form/texts.ts';
import type { Edits } from '../form/use-edits.ts';
import { useFormat } from '../i18n/format.ts';
import { useLabel } from '../i18n/names.ts';
import { useMe } from '../identity/session.ts';
import { MINOR_BUTTON } from '../tasks/holding.tsx';
import { useNames } from '../ui/person.tsx';
import type { Attachment, Case } from './load-case.ts';
import { useText } from './texts.ts';

type Changes = { fields: FieldChange[]; added: Attachment[]; removed: Attachment[] };

const isNothing = ({ fields, added, removed }: Changes): boolean => fields.length + added.length + removed.length === 0;

export function ChangedSinceDecision({ changes, schema }: { changes: Case['changes']; schema: Schema }): ReactNode {
  const t = useText();
  const format = useFormat();
  const label = useLabel();
  const me = useMe();
  const { at, actor = '', action = '' } = changes.since ?? {};
  const name = useNames([actor])(actor);
  if (!at || isNothing(changes)) return null;
  const whose = actor === me.id ? 'own' : actor ? 'other' : 'step';
  return (
    <Alert
      role="region"
      color="blue"
      icon={<FileDiff />}
      title={t(`changes.since.${whose}`, { when: format.dateTime(at), name, action: label(action) })}
      styles={{ body: { minWidth: 0 } }}
    >
      <ChangeList changes={changes} schema={schema} />
    </Alert>
  );
}

/** A draft can be days old, so what a decision would send with it is spelt out. */
export function OwnChanges({ schema, edits: { sent, discard } }: { schema: Schema; edits: Edits }): ReactNode {
  const t = useText();
  const formText = useFormText();
  if (!sent) return null;
  const fields = Object.entries(sent.data).map(([field, after]) => ({ field, before: own(sent.base, field), after }));
  return (
    <Paper role="region" aria-label={t('changes.yours')} p="sm">
      <Group justify="space-between" gap={4} mb={4}>
        <Text size="xs" fw={600}>
          {t('changes.yours')}
        </Text>
        <Button {...MINOR_BUTTON} size="compact-xs" onClick={discard}>
          {formText('unsent.discard')}
        </Button>
      </Group>
      <Facts>
        <Differences schema={schema} fields={fields} />
      </Facts>
    </Paper>
  );
}

type MeanwhileProps = { before: Case; now: Case; wasRefused: boolean; onSeen: () => void };

export function ChangedMeanwhile({ before, now, wasRefused, onSeen }: MeanwhileProps): ReactNode {
  const notIn = ({ attachments }: Case, { id }: Attachment): boolean => !attachments.some((file) => file.id === id);
  const changes = {
    fields: changesBetween(before.instance.data, now.instance.data),
    added: now.attachments.filter((file) => notIn(before, file)),
    removed: before.attachments.filter((file) => notIn(now, file)),
  };
  return <StaleAlert {...{ changes, wasRefused, onSeen }} schema={now.form.schema} />;
}

type StaleProps = Pick<MeanwhileProps, 'wasRefused' | 'onSeen'> & { changes: Changes; schema: Schema };

export function StaleAlert({ changes, schema, wasRefused, onSeen }: StaleProps): ReactNode {
  const t = useText();
  const alert = useRef<HTMLDivElement>(null);
  useEffect(() => void alert.current?.scrollIntoView({ block: 'center' }), []);
  return (
    <Alert ref={alert} color="orange" icon={<FileDiff />} title={t('stale.title')} styles={{ body: { minWidth: 0 } }}>
      <Stack gap="sm">
        <Text inherit>
          {wasRefused && `${t('stale.refused')} `}
          {t(isNothing(changes) ? 'stale.unseen' : 'stale.hint')}
        </Text>
        {!isNothing(changes) && <ChangeList changes={changes} schema={schema} />}
        <Button color="orange" size="xs" style={{ alignSelf: 'start' }} onClick={onSeen}>
          {t('stale.seen')}
        </Button>
      </Stack>
    </Alert>
  );
}

function ChangeList({ changes: { fields, added, removed }, schema }: { changes: Changes; schema: Schema }): ReactNode {
  const t = useText();
  return (
    <Paper p="sm" withBorder={false}>
      <Facts>
        <Differences schema={schema} fields={fields} />
        {added.map(({ id, name }) => (
          <Fact key={id} label={t('changes.added')}>
            <b>{name}</b>
          </Fact>
        ))}
        {removed.map(({ id, name }) => (
          <Fact key={id} label={t('changes.removed')}>
            <del>{name}</del>
          </Fact>
        ))}
      </Facts>
    </Paper>
  );
}
