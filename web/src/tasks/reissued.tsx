import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { hasStatus, type TaskDetail } from '../api/client.ts';
import { StaleAlert } from '../cases/changes.tsx';
import { changesBetween } from '../form/schema.ts';
import { Loaded } from '../ui/states.tsx';
import { GoneNotice } from './gone-notice.tsx';
import { loadOpenTask } from './open-task.ts';
import { readTask } from './use-task.ts';

/** Shows how a task's values have changed, and only then leads on to the task that took its place. */
export function Reissued({ task, wasRefused }: { task: TaskDetail; wasRefused: boolean }): ReactNode {
  const [, navigate] = useLocation();
  const { instance, id } = task;
  const query = useQuery({
    queryKey: ['instance', instance, 'successor', id],
    async queryFn() {
      let latest = task;
      while (latest.reissuedAs) latest = await readTask(latest.reissuedAs);
      return { latest, schema: latest.closedAt ? undefined : (await loadOpenTask(latest))?.form.schema };
    },
    gcTime: 0,
  });
  if (hasStatus(query.error, 404)) return <GoneNotice {...{ instance, id, wasRefused }} />;
  return (
    <Loaded query={query}>
      {({ latest, schema = {} }) =>
        latest.closedAt ? (
          <GoneNotice {...{ instance, wasRefused }} id={latest.id} />
        ) : (
          <StaleAlert
            {...{ schema, wasRefused }}
            changes={{ fields: changesBetween(task.data, latest.data), added: [], removed: [] }}
            onSeen={() => navigate(`/tasks/${latest.id}`, { replace: true })}
          />
        )
      }
    </Loaded>
  );
}
