import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { BenchServer } from '../support/server.ts';
import { APPROVERS, type SetUp } from './contender.ts';

type Instance = { status: string; outcome: string | null; tasks: { id: string }[] };

function deploy(server: BenchServer, ...names: string[]): Promise<{ endpoints: { url: string }[] }> {
  const files = Object.fromEntries(
    names.map((name) => [name, readFileSync(new URL(`processes/${name}`, import.meta.url), 'utf8')]),
  );
  return server.call(server.admin, 'POST', '/deployments', { name: 'bench', files });
}

async function approve(server: BenchServer, token: string, task: string, action = 'approve'): Promise<Instance> {
  return (await server.call<{ instance: Instance }>(token, 'POST', `/tasks/${task}/complete`, { action })).instance;
}

function threeTasks(file: string, process: string, action: string, outcome: string | null): SetUp {
  return async (storage) => {
    const server = await new BenchServer().start(storage);
    const [requester = '', ...approvers] = await Promise.all(['requester', ...APPROVERS].map((id) => server.hire(id)));
    await deploy(server, file);
    const start = { process, data: { ref: 'load', amount: 1 } };
    return {
      async runCase() {
        let instance = await server.call<Instance>(requester, 'POST', '/instances', start);
        for (const token of approvers) instance = await approve(server, token, instance.tasks[0]!.id, action);
        assert.equal(instance.status, 'completed');
        assert.equal(instance.outcome, outcome);
      },
      stop: () => server.stop(),
    };
  };
}

export const approvals = threeTasks('three-steps.flow.yaml', 'three-steps', 'approve', 'approved');

/** The model that Operaton and bpmn-engine run. */
export const bpmnTasks = threeTasks('three-tasks.bpmn', 'three-tasks', 'complete', null);

/** Here a case is one SOAP request that creates a task, and that task's completion. */
export const bpelTasks: SetUp = async (storage) => {
  const server = await new BenchServer().start(storage);
  const token = await server.hire('first');
  const { url } = (await deploy(server, 'Ask.bpel', 'Ask.wsdl')).endpoints[0]!;
  const envelope =
    '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><question xmlns="urn:ask">May I?</question></s:Body></s:Envelope>';
  return {
    async runCase() {
      const reply = await server.send(server.admin, 'POST', url, envelope, 'text/xml');
      const instance = await approve(server, token, /ticket[^>]*>([^<]+)</.exec(reply)![1]!);
      assert.equal(instance.status, 'completed');
    },
    stop: () => server.stop(),
  };
};
