import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { Refusal } from '../../kernel/refusal.ts';
import { dutiesOf } from '../../services/cases/hand-over.ts';
import { accountTwins } from '../../services/identity/accounts.ts';
import { countOwnChange } from '../../services/identity/throttle.ts';
import { CONFLICT_KINDS, storedConflicts } from '../../services/people/conflicts.ts';
import { editDirectory } from '../../services/people/edit.ts';
import { personFieldsSchema, userIdSchema } from '../../services/people/schemas.ts';
import { pageByName } from '../../storage/page.ts';
import { ignored, preconditions, requireUnchanged, tagged } from '../http/preconditions.ts';
import { ADMIN, changeBy, idParams, pageQuery, pageSchema, type Routes } from '../routes.ts';
import { absenceSchema, userJson, userSchema } from './user-json.ts';

const tags = ['People'];
const { email, manager, department } = personFieldsSchema.shape;
/** Exports from other systems write null for "none". */
const userBody = z.strictObject({
  ...personFieldsSchema.shape,
  email: email.nullish(),
  manager: manager.nullish(),
  department: department.nullish(),
  id: ignored,
  etag: ignored,
  roles: z.array(z.string()).optional().describe('Only as it was read.'),
  absences: z.array(absenceSchema).optional().describe('Only as it was read.'),
});

const dutiesSchema = z.object({
  tasks: z.array(z.object({ id: z.string(), instance: z.string() })).describe('The open tasks that they hold.'),
  roles: z.array(z.string()),
  reports: z.array(z.string()),
  covered: z.array(z.string()).describe('Those whose substitute they are, now or later.'),
  tokens: z
    .array(z.object({ id: z.string(), user: z.string(), label: z.string().optional() }))
    .describe('The tokens that they made for others, which would stop.'),
});

export const userRoutes: Routes = (app, services) => {
  const { engine, directory } = services;

  app.get(
    '/api/me',
    { schema: { tags, summary: 'Who the caller is', response: { 200: userSchema } } },
    ({ caller }) => {
      const person = directory.person(caller.id);
      return person
        ? userJson(person, caller, directory)
        : { id: caller.id, name: 'Administrator', active: true, admin: caller.admin };
    },
  );

  app.put(
    '/api/me/language',
    {
      schema: {
        tags,
        summary: "Set the language of the caller's pages and mail",
        body: personFieldsSchema.pick({ language: true }).required().strict(),
        response: { 200: userSchema },
      },
    },
    async (request) => {
      const { caller, body } = request;
      if (directory.requirePerson(caller.id).language !== body.language) {
        await countOwnChange(engine, caller);
        await editDirectory(services, changeBy(request, 'user.saved', caller.id, body), (edit) =>
          edit.putPerson(caller.id, { ...directory.requirePerson(caller.id), ...body }),
        );
      }
      return userJson(directory.requirePerson(caller.id), caller, directory);
    },
  );

  app.get(
    '/api/users',
    {
      schema: {
        tags,
        summary: 'List or search people',
        querystring: pageQuery.extend({ search: z.string().max(200).default('') }),
        response: { 200: pageSchema(userSchema) },
      },
    },
    ({ caller, query }) => {
      const { items, next } = pageByName(directory.search(query.search, caller), query, ({ id }) => id);
      return { items: items.map((person) => userJson(person, caller, directory)), next };
    },
  );

  app.get(
    '/api/users/:id',
    { schema: { tags, summary: 'Read a person', params: idParams, response: { 200: userSchema } } },
    ({ caller, params }, reply) =>
      tagged(reply, userJson(directory.requirePerson(directory.idOf(params.id)), caller, directory)),
  );

  app.get(
    '/api/users/:id/duties',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'What depends on a person, and would need a successor if they left',
        params: idParams,
        response: { 200: dutiesSchema },
      },
    },
    ({ params }) => dutiesOf(services, directory.idOf(params.id)),
  );

  app.put(
    '/api/users/:id',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'Add or change a person',
        description: 'An id in another letter case names the same person.',
        params: z.object({ id: userIdSchema }),
        headers: preconditions,
        body: userBody,
        response: { 200: userSchema },
      },
    },
    async (request, reply) => {
      const { caller, params, headers } = request;
      const { id: _id, etag: _etag, roles, absences, ...body } = request.body;
      const fields = {
        ...body,
        email: body.email ?? undefined,
        manager: body.manager ?? undefined,
        department: body.department ?? undefined,
      };
      const entry = changeBy(request, 'user.saved', directory.idOf(params.id), body);
      const saved = await editDirectory(services, entry, (edit) => {
        const id = edit.idOf(params.id);
        requireUnchanged(`The user "${id}"`, directory.person(id), headers);
        if (id === caller.id && (body.active === false || body.admin === false))
          throw new Refusal('conflict', 'You would lock yourself out. Ask another administrator to do this.', {
            reason: 'lock-out',
          });
        const user = userJson(edit.putPerson(id, fields), caller, directory);
        if (roles && !isDeepStrictEqual(roles.toSorted(), user.roles?.toSorted()))
          throw new Refusal('invalid', 'body.roles: set them with PUT /api/roles/{name}.');
        if (absences && !isDeepStrictEqual(absences, user.absences))
          throw new Refusal('invalid', 'body.absences: set them with PUT /api/users/{id}/absences.');
        return user;
      });
      return tagged(reply, saved);
    },
  );

  app.get(
    '/api/people-conflicts',
    {
      config: ADMIN,
      schema: {
        tags,
        summary: 'List twins, shared mail addresses and loops of managers that an earlier version stored',
        querystring: pageQuery,
        response: { 200: pageSchema(z.object({ kind: z.enum(CONFLICT_KINDS), people: z.array(z.string()) })) },
      },
    },
    ({ query }) =>
      pageByName(
        [...storedConflicts(directory), ...accountTwins(services)],
        query,
        ({ kind, people }) => `${kind} ${people[0]}`,
      ),
  );
};
