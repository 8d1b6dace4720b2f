import type { Collection } from '../../engine/collection.ts';
import type { ProcessRef } from '../../engine/deployments.ts';
import type { Engine } from '../../engine/engine.ts';
import { groupBy } from '../../kernel/group.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { type Invoked, partnerKeyOf } from '../../languages/shared/soap/bindings.ts';
import type { QName } from '../../languages/shared/xml/names.ts';
import { humanTaskMachine } from '../../languages/ws-humantask/machine.ts';
import type { Service } from '../../languages/ws-humantask/package.ts';
import type { Partners } from './partners.ts';
import type { Ports } from './ports.ts';
import type { PortName } from './settings.ts';

/** A task service that sends its result as `operation`, which is a port type and an operation's name. */
type Sender = { task: ProcessRef; operation: string; partner: string };

const operationKey = (portType: QName, operation: string): string => `${portType} ${operation}`;

/** Knows which endpoints take the results of this engine's task services, so that nobody else can send them one. */
export class ResultPorts {
  readonly #ports: Ports;
  readonly #partners: Partners;
  readonly #byOperation: () => ReadonlyMap<string, Sender[]>;

  constructor({ catalog, deployments }: Engine, ports: Ports, partners: Partners) {
    const collection: Collection<Sender[]> = catalog.collection('task-result-senders');
    this.#ports = ports;
    this.#partners = partners;
    this.#byOperation = collection.derive(() => groupBy([...collection.values()].flat(), ({ operation }) => operation));
    deployments.onAdd.push((work, deployment, version, { processes }) => {
      const added = processes.flatMap(({ name, machine, definition }): Sender[] => {
        if (machine !== humanTaskMachine) return [];
        const { task, bindings } = definition as Service;
        return bindings.invokes.map((invoked) => ({
          task: { deployment, version, process: name },
          operation: operationKey(invoked.wire.portType, task?.callback?.operation ?? ''),
          partner: partnerKeyOf(invoked),
        }));
      });
      const all = [...(collection.get(deployment) ?? []), ...added];
      const newest = new Map(all.map((sender) => [`${sender.partner} ${sender.operation}`, sender]));
      if (added.length > 0) collection.set(work, deployment, [...newest.values()]);
    });
  }

  /** For a request from outside. A grant to start a process must not also let its holder decide it. */
  async refuseResult(endpoint: PortName, portType: QName, operation: string): Promise<void> {
    for (const { task } of this.#byOperation().get(operationKey(portType, operation)) ?? []) {
      const leadsHere = (invoked: Invoked): boolean => {
        const { inside } = this.#partners.destinationOf(task.deployment, invoked);
        return inside?.deployment === endpoint.deployment && inside.port === endpoint.port;
      };
      if (!(await this.#ports.ofProcess(task))?.invokes.some(leadsHere)) continue;
      throw new Refusal('forbidden', `"${operation}" takes the result of a task, which only that task can send.`);
    }
  }
}
