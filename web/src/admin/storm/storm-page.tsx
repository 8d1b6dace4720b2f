import { Badge, Group, Paper, Stack, Text } from '@mantine/core';
import { Network } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, ok, type StormPlan } from '../../api/client.ts';
import { POLLED, usePages } from '../../api/queries.ts';
import { useFormat } from '../../i18n/format.ts';
import { Page, Section } from '../../ui/page.tsx';
import { EmptyState, Loaded, LoadMore } from '../../ui/states.tsx';
import { Time } from '../../ui/time.tsx';
import { type Column, DataTable, Gradually } from '../parts/data-table.tsx';
import { Aside, LoadBar, usePercent } from '../parts/values.tsx';
import { useText } from './texts.ts';

type Supervisor = StormPlan['supervisors'][number];

const COLOURS = { steady: 'leaf', watching: 'blue', ready: 'orange', failed: 'red' };

export function StormPage(): ReactNode {
  const t = useText();
  const query = usePages(
    ['admin', 'storm'],
    (cursor) => ok(api.GET('/api/storm/plans', { params: { query: { cursor } } })),
    POLLED,
  );
  const empty = (
    <Paper>
      <EmptyState icon={Network} title={t('empty.title')} hint={t('empty.hint')} />
    </Paper>
  );
  return (
    <Page title={t('title')} subtitle={t('subtitle')}>
      <Stack>
        <Loaded query={query}>
          {(plans) =>
            plans.length === 0 ? empty : plans.map((plan) => <Plan key={`${plan.cluster} ${plan.id}`} plan={plan} />)
          }
        </Loaded>
        <LoadMore query={query} />
      </Stack>
    </Page>
  );
}

function Plan({ plan }: { plan: StormPlan }): ReactNode {
  const t = useText();
  const percent = usePercent();
  const { name, cluster, state, mode, status, predictedGain, restarts, algorithm, reportedAt, supervisors } = plan;
  const badges = (
    <Group gap={6}>
      <Badge color="gray">{t(`modes.${mode}`)}</Badge>
      <Badge color={COLOURS[state]}>{t(`states.${state}`)}</Badge>
    </Group>
  );
  const hint = (
    <>
      {cluster} · {t('reported')} <Time at={reportedAt} />
    </>
  );
  return (
    <Section title={name} hint={hint} actions={badges}>
      <Stack>
        {state !== 'failed' && (
          <Group gap="12px 48px" align="start">
            <Figure label={t('gain')} value={percent(predictedGain)} note={t('gainHint')} />
            <Figure label={t('restarts')} value={restarts} />
            <Figure label={t('algorithm')} value={algorithm} />
          </Group>
        )}
        <Text size="sm" lang="en">
          {status}
        </Text>
        {supervisors.length > 0 && <Supervisors supervisors={supervisors} />}
      </Stack>
    </Section>
  );
}

function Figure({ label, value, note }: { label: string; value: string | number; note?: string }): ReactNode {
  return (
    <div>
      <Aside>{label}</Aside>
      <Group gap={8} align="baseline">
        <Text fz={24} fw={650}>
          {value}
        </Text>
        {note && <Aside>{note}</Aside>}
      </Group>
    </div>
  );
}

function Supervisors({ supervisors }: { supervisors: Supervisor[] }): ReactNode {
  const t = useText();
  const format = useFormat();
  const percent = usePercent();
  // One scale for every bar, since a load may pass 100%.
  const full = supervisors.reduce((most, { current, planned }) => Math.max(most, current.load, planned.load), 1);
  const heading = ({ id, host, availableCores, speed }: Supervisor): ReactNode => (
    <>
      <Text size="sm" fw={550} title={id}>
        {host}
      </Text>
      <Aside>{t('cores', { cores: format.number(Number(availableCores.toFixed(2))) })}</Aside>
      {speed !== undefined && <Aside>{t('speed', { speed: percent(speed) })}</Aside>}
    </>
  );
  const use = (when: 'current' | 'planned'): Column<Supervisor> => ({
    title: t(when),
    width: '36%',
    cell: (supervisor) => (
      <>
        <LoadBar load={supervisor[when].load} full={full} />
        <Aside>{t('use', supervisor[when])}</Aside>
      </>
    ),
  });
  const columns = [{ title: t('supervisor'), cell: heading }, use('current'), use('planned')];
  return (
    <Gradually rows={supervisors}>
      {(rows) => <DataTable rows={rows} keyOf={({ id }) => id} columns={columns} />}
    </Gradually>
  );
}
