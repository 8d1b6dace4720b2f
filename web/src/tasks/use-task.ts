import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { api, ok, type TaskDetail } from '../api/client.ts';
import { draftOf } from '../form/draft.ts';
import { loadOpenTask, type OpenTask } from './open-task.ts';

export function readTask(id: string): Promise<TaskDetail> {
  return ok(api.GET('/api/tasks/{id}', { params: { path: { id } } }));
}

/** A task in any state. It has its form while it is open. */
export function useTask(instance: string, id: string): UseQueryResult<TaskDetail | (TaskDetail & OpenTask)> {
  return useQuery({
    queryKey: ['instance', instance, 'task', id],
    async queryFn() {
      const [task] = await Promise.all([readTask(id), draftOf(id).load()]);
      if (task.firstId && !task.inCase) await draftOf(task.firstId).load();
      return task.closedAt || task.kind === 'notification' ? task : ((await loadOpenTask(task)) ?? task);
    },
    gcTime: 0,
  });
}
