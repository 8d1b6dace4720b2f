import { Badge, NativeSelect, TagsInput, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { administer } from '../admin/parts/administer.ts';
import { ConfirmButton, DialogButton, SMALL } from '../admin/parts/buttons.tsx';
import { PagedTable } from '../admin/parts/data-table.tsx';
import { SecretDialog } from '../admin/parts/results.tsx';
import { Aside } from '../admin/parts/values.tsx';
import { api, ok, type Token, type User } from '../api/client.ts';
import { usePages } from '../api/queries.ts';
import { useMe } from '../identity/session.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Section } from '../ui/page.tsx';
import { PersonName } from '../ui/person.tsx';
import { Time } from '../ui/time.tsx';
import { useText } from './token-texts.ts';

const PERSONAL_SCOPES: Token['scope'][] = ['read', 'all'];
const SCOPES: Token['scope'][] = [...PERSONAL_SCOPES, 'worker', 'agent', 'placement', 'metrics', 'scim'];
const LIVES_IN_DAYS = [1, 7, 30, 90, 365];
const DAY_MS = 86_400_000;

export function Tokens({ person: { id } }: { person: User }): ReactNode {
  const t = useText();
  const isMine = useMe().id === id;
  const [secret, setSecret] = useState<string>();
  const query = usePages(['admin', 'tokens', id], (cursor) =>
    ok(api.GET('/api/users/{id}/tokens', { params: { path: { id }, query: { cursor } } })),
  );
  const add = (
    <DialogButton
      size="xs"
      variant="light"
      label={t('add')}
      icon={Plus}
      dialog={(close) => <TokenDialog id={id} onMade={setSecret} onClose={close} />}
    />
  );
  const revoke = ({ id: token }: Token): ReactNode => (
    <ConfirmButton
      {...SMALL}
      label={t('revoke.button')}
      title={t('revoke.title')}
      hint={t('revoke.hint')}
      onConfirm={() => administer(api.DELETE('/api/users/{id}/tokens/{token}', { params: { path: { id, token } } }))}
    />
  );
  return (
    <Section title={t('title')} hint={t(isMine ? 'ownHint' : 'hint')} actions={add}>
      <PagedTable
        query={query}
        keyOf={(token) => token.id}
        empty={<Text size="sm">{t('none')}</Text>}
        columns={[
          { title: t('label'), cell: (token) => token.label ?? token.id.slice(0, 8) },
          {
            title: t('scope'),
            cell: ({ scope, jobTypes }) => (
              <>
                {t(`scopes.${scope}`)}
                <Aside>{jobTypes?.join(', ')}</Aside>
              </>
            ),
          },
          { title: t('issuedBy'), tight: true, cell: ({ issuedBy }) => <PersonName id={issuedBy ?? id} /> },
          { title: t('made'), cell: ({ createdAt }) => <Time at={createdAt} /> },
          {
            title: t('expires'),
            cell: ({ expiresAt, stopped }) =>
              stopped ? (
                <>
                  <Badge color="gray">{t('stopped')}</Badge>
                  <Aside>{t('stoppedHint')}</Aside>
                </>
              ) : (
                <Expiry at={expiresAt} />
              ),
          },
          { cell: revoke },
        ]}
      />
      {secret && (
        <SecretDialog
          title={t('secret.title')}
          hint={t('secret.hint')}
          secret={secret}
          onClose={() => setSecret(undefined)}
        />
      )}
    </Section>
  );
}

function Expiry({ at }: { at?: string }): ReactNode {
  const t = useText();
  if (at === undefined) return t('never');
  return Date.parse(at) <= Date.now() ? <Badge color="gray">{t('expired')}</Badge> : <Time at={at} />;
}

type TokenDialogProps = { id: string; onMade: (secret: string) => void; onClose: () => void };

function TokenDialog({ id, onMade, onClose }: TokenDialogProps): ReactNode {
  const t = useText();
  const [label, setLabel] = useInputState('');
  const [scope, setScope] = useInputState<Token['scope']>('read');
  const [jobTypes, setJobTypes] = useState<string[]>([]);
  const [days, setDays] = useInputState('90');
  async function make(): Promise<void> {
    const expiresAt = days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : undefined;
    const body = { label, scope, jobTypes: scope === 'worker' ? jobTypes : undefined, expiresAt };
    onMade((await administer(api.POST('/api/users/{id}/tokens', { params: { path: { id } }, body }))).token);
  }
  const scopes = (useMe().admin ? SCOPES : PERSONAL_SCOPES).map((value) => ({ value, label: t(`scopes.${value}`) }));
  const lives = LIVES_IN_DAYS.map((count) => ({ value: `${count}`, label: t('days', { count }) }));
  return (
    <Dialog title={t('add')} confirm={t('make')} onConfirm={make} onClose={onClose}>
      <TextInput label={t('label')} required data-autofocus maxLength={200} value={label} onChange={setLabel} />
      <NativeSelect label={t('scope')} data={scopes} value={scope} onChange={setScope} />
      {scope === 'worker' && (
        <TagsInput
          label={t('jobTypes')}
          description={t('jobTypesHint')}
          required={jobTypes.length === 0}
          value={jobTypes}
          onChange={setJobTypes}
        />
      )}
      <NativeSelect
        label={t('expires')}
        data={[...lives, { value: '', label: t('never') }]}
        value={days}
        onChange={setDays}
      />
    </Dialog>
  );
}
