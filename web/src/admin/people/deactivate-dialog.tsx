import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, ok, type User } from '../../api/client.ts';
import { Dialog } from '../../ui/dialog.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Gradually } from '../parts/data-table.tsx';
import { hrefOf, InstanceLink, PersonLink, RowLink } from '../parts/links.tsx';
import { useText as useHandOverText } from './hand-over-texts.ts';
import { useText } from './texts.ts';

type DeactivateProps = { person: User; onConfirm: () => Promise<void>; onHandOver: () => void; onClose: () => void };

/** Names what would be left with nobody, before it lets the administrator go ahead. */
export function DeactivateDialog({ person: { id, name }, onHandOver, ...dialog }: DeactivateProps): ReactNode {
  const t = useText();
  const words = useHandOverText();
  const query = useQuery({
    queryKey: ['admin', 'duties', id],
    queryFn: () => ok(api.GET('/api/users/{id}/duties', { params: { path: { id } } })),
    gcTime: 0,
  });
  const person = (one: string): ReactNode => <PersonLink key={one} id={one} />;
  return (
    <Dialog
      {...dialog}
      danger
      title={name}
      hint={t('deactivate.about')}
      confirm={t('deactivate.button')}
      // Shutting someone out must stay possible when their duties cannot be read.
      disabled={query.isPending}
    >
      <Loaded query={query}>
        {({ tasks, reports, covered, roles, tokens }) =>
          tasks.length + reports.length + covered.length + roles.length + tokens.length > 0 && (
            <Alert color="orange" title={words('duties.title', { name })}>
              <Stack gap="xs" align="start">
                <Duty
                  label={words('duties.tasks', { count: tasks.length })}
                  rows={tasks}
                  show={({ id, instance }) => <InstanceLink key={id} id={instance} />}
                />
                <Duty label={words('duties.reports')} rows={reports} show={person} />
                <Duty label={words('duties.covered')} rows={covered} show={person} />
                <Duty
                  label={words('duties.roles')}
                  rows={roles}
                  show={(role) => (
                    <RowLink key={role} href={hrefOf('roles', role)}>
                      {role}
                    </RowLink>
                  )}
                />
                <Duty
                  label={words('duties.tokens')}
                  rows={[...new Set(tokens.map(({ user }) => user))]}
                  show={person}
                />
                {[tasks, reports, covered, roles].some(({ length }) => length > 0) && (
                  <Button size="xs" onClick={onHandOver}>
                    {words('duties.instead')}
                  </Button>
                )}
              </Stack>
            </Alert>
          )
        }
      </Loaded>
    </Dialog>
  );
}

export function Duty<Row>({
  label,
  rows,
  show,
}: {
  label: string;
  rows: Row[];
  show: (row: Row) => ReactNode;
}): ReactNode {
  if (rows.length === 0) return null;
  return (
    <div>
      <Text inherit fw={600}>
        {label}
      </Text>
      <Gradually rows={rows}>{(shown) => <Group gap="0 12px">{shown.map(show)}</Group>}</Gradually>
    </div>
  );
}
