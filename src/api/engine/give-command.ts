import type { FastifyRequest } from 'fastify';
import type { z } from 'zod';
import { type AuditEntry, audit } from '../../engine/audit.ts';
import { commandInstance } from '../../engine/commands.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Instance } from '../../engine/instance.ts';
import { copyJson, type JsonObject } from '../../kernel/json.ts';
import { instanceJson, type instanceSchema } from '../../services/views.ts';
import { onceOf } from '../routes.ts';

type Command = {
  name: string;
  args: JsonObject;
  /** What the audit log says of it, if anything. */
  audited?: Pick<AuditEntry, 'action' | 'detail'>;
  /** Refuses an instance of the wrong kind. */
  check?: (engine: Engine, instance: Instance) => unknown;
};

/** Gives one of its language's own commands to the instance that a request names, and answers with that instance. */
export function giveCommand(
  engine: Engine,
  request: FastifyRequest<{ Params: { id: string } }>,
  { name, args, audited, check }: Command,
): Promise<z.output<typeof instanceSchema>> {
  const {
    caller: actor,
    params: { id },
  } = request;
  return engine.submit({ instances: [id], once: onceOf(request) }, async (work) => {
    if (check) check(engine, await engine.require(work, id, actor));
    // The command may run twice, and its machine may keep and change what it is given.
    const run = await commandInstance(engine, work, id, { name, actor, args: copyJson(args) });
    if (audited) audit(work, { actor, target: id, ...audited });
    return instanceJson(run, actor);
  });
}
