import { Alert, Group, Stack, Text, Typography } from '@mantine/core';
import type { ReactNode } from 'react';
import { Redirect } from 'wouter';
import { splitTaskId } from '../../../src/kernel/ids.ts';
import { humanize } from '../../../src/kernel/translate.ts';
import { hasStatus, type TaskDetail } from '../api/client.ts';
import { DataFields } from '../form/data-fields.tsx';
import { type Draft, useDraft } from '../form/draft.ts';
import { DraftFailure, UnsentEdits } from '../form/edit-form.tsx';
import classes from '../ui/columns.module.css';
import { Page, Section } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { Time } from '../ui/time.tsx';
import { Answer } from './answer.tsx';
import { commentIn } from './comment.ts';
import { Details } from './details.tsx';
import { GoneNotice, UnsentComment } from './gone-notice.tsx';
import { lastList } from './inbox/lists.ts';
import { Notes } from './notes.tsx';
import type { Detail, OpenTask } from './open-task.ts';
import { useText as useOperationText } from './operation-texts.ts';
import { hasOperations, Operations } from './operations.tsx';
import { Reissued } from './reissued.tsx';
import { useText } from './texts.ts';
import { useDecision } from './use-decision.ts';
import { useTask } from './use-task.ts';

type Shown = TaskDetail | (TaskDetail & OpenTask);

/** A task or a notification on its own, as a BPEL process or another system gives one. An approval's task opens its case. */
export default function TaskPage({ id }: { id: string }): ReactNode {
  const query = useTask(splitTaskId(id).instance, id);
  return (
    <Loaded query={query}>
      {(task) =>
        task.inCase ? (
          <Redirect to={`/cases/${task.instance}?task=${id}`} replace />
        ) : (
          <LoneTask key={id} task={task} isHidden={hasStatus(query.error, 404)} />
        )
      }
    </Loaded>
  );
}

/** `isHidden` says that the reader has lost sight of the task since the page opened. */
function LoneTask({ task, isHidden }: { task: Shown; isHidden: boolean }): ReactNode {
  const t = useText();
  const { title, subject, definition, operations } = task;
  const draft = useDraft(task.firstId ?? task.id);
  const decision = useDecision(subject ?? title, draft);
  const isMine = 'form' in task && !isHidden && operations.includes('complete');
  const kind = definition ? subject && title : humanize(task.processTitle);
  return (
    <Page
      title={subject ?? title}
      back={{ href: lastList.href, label: t('back') }}
      subtitle={
        <>
          {kind && `${kind} · `}
          <Time at={task.createdAt} />
        </>
      }
    >
      <div className={classes.columns}>
        <Stack>
          <DraftFailure draft={draft} />
          <Content task={task} />
          {task.kind === 'task' && !isHidden && <Notes task={task} comment={isMine ? undefined : commentIn(draft)} />}
        </Stack>
        {isMine ? (
          <Answer {...{ task, draft, decision }} />
        ) : (
          <Standing {...{ task, isHidden, draft }} wasRefused={decision.wasRefused} />
        )}
      </div>
    </Page>
  );
}

/** What the task asks and, once it has ended, what was answered. */
function Content({ task }: { task: Shown }): ReactNode {
  const t = useText();
  const { description, descriptionHtml, definition, fault, state } = task;
  const details = (('form' in task && task.form.details) || task.details || []) as Detail[];
  const answer = (task.answer ?? []) as Detail[];
  const form = 'form' in task ? task.form : {};
  // A task whose input is XML has that as its details.
  const hasFields = form.editsData || typeof task.data.input !== 'string';
  const isEdited = (name: string): boolean =>
    task.operations.includes('complete') && (form.editable?.includes(name) ?? false);
  const fields = hasFields ? Object.entries(task.data).filter(([name]) => !isEdited(name)) : [];
  return (
    <>
      {(descriptionHtml || description) && (
        <Section title={t('about')}>
          {descriptionHtml ? (
            // biome-ignore lint/security/noDangerouslySetInnerHtml: the server has sanitised it
            <Typography fz="sm" dangerouslySetInnerHTML={{ __html: descriptionHtml }} />
          ) : (
            <Text size="sm" style={{ whiteSpace: 'pre-wrap' }}>
              {description}
            </Text>
          )}
        </Section>
      )}
      <Section title={t('details')}>
        {definition ? <DataFields schema={{}} data={task.data} /> : <Details details={details} />}
        {!definition && fields.length > 0 && (
          <DataFields schema={form.schema ?? {}} data={Object.fromEntries(fields)} />
        )}
        {!definition && details.length + fields.length === 0 && (
          <Text size="sm" c="dimmed">
            {t('noDetails')}
          </Text>
        )}
      </Section>
      {(answer.length > 0 || state === 'FAILED') && (
        <Section title={state === 'FAILED' ? t('failed', { cause: humanize(fault?.name ?? '') }) : t('given')}>
          <Details details={answer} />
        </Section>
      )}
    </>
  );
}

type StandingProps = { task: Shown; isHidden: boolean; draft: Draft; wasRefused: boolean };

/** Where a task stands that the reader cannot decide now, and what else they may do with it. */
function Standing({ task, isHidden, draft, wasRefused }: StandingProps): ReactNode {
  const t = useOperationText();
  const { state, kind, instance, id, operations } = task;
  if (task.reissuedAs && !isHidden) return <Reissued {...{ task, wasRefused }} />;
  let notice: ReactNode = <GoneNotice {...{ instance, id, wasRefused }} />;
  if (!isHidden && state === 'SUSPENDED') notice = <Alert color="orange">{t('onHold')}</Alert>;
  if (!isHidden && (state === 'CREATED' || state === 'READY'))
    notice = kind === 'task' && <Alert>{t(`state.${state}`)}</Alert>;
  return (
    <Stack>
      {notice}
      <UnsentEdits schema={{}} draft={draft} />
      {(isHidden || !operations.includes('addComment')) && <UnsentComment comment={commentIn(draft)} />}
      {!isHidden && hasOperations(task) && (
        <Group gap="xs">
          <Operations task={task} />
        </Group>
      )}
    </Stack>
  );
}
