import type { FastifyError, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { audit } from '../../engine/audit.ts';
import type { Work } from '../../engine/work.ts';
import { MAX_PAGE_ITEMS } from '../../kernel/limits.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { CUSTOM, describeAttribute, ENTERPRISE, SCHEMAS, USER } from '../../services/identity/scim/attributes.ts';
import { equalityIn, parseFilter } from '../../services/identity/scim/filter.ts';
import { scimGroups } from '../../services/identity/scim/groups.ts';
import { patched } from '../../services/identity/scim/patch.ts';
import { type Collection, type Projection, projected, type Resource } from '../../services/identity/scim/resource.ts';
import { scimUsers } from '../../services/identity/scim/users.ts';
import { type DirectoryEdit, editDirectory } from '../../services/people/edit.ts';
import type { Services } from '../../services/services.ts';
import { acceptJson } from '../http/json-body.ts';
import { problemOf } from '../http/problems.ts';
import { type Api, changeBy, idParams, type Routes } from '../routes.ts';

const MEDIA_TYPE = 'application/scim+json';
const SCIM_TYPES: Record<string, string> = {
  'same-id': 'uniqueness',
  'same-address': 'uniqueness',
  'manager-loop': 'invalidValue',
};
const config = { access: 'admin' as const, scopes: ['scim' as const] };
const names = z.string().max(2000).optional();
/** Other parameters are let through: providers add their own, such as Entra ID's feature flags. */
const projectionQuery = z.object({ attributes: names, excludedAttributes: names });
const listQuery = projectionQuery.extend({
  filter: z.string().max(1000).optional(),
  startIndex: z.coerce.number().int().default(1),
  count: z.coerce.number().int().default(100),
});

function listOf(resources: unknown[], totalResults = resources.length, startIndex = 1): object {
  const schemas = ['urn:ietf:params:scim:api:messages:2.0:ListResponse'];
  return { schemas, totalResults, startIndex, itemsPerPage: resources.length, Resources: resources };
}

/** SCIM 2.0, by which an identity provider adds, changes and deactivates people. */
export const scimRoutes: Routes = async (root, services) => {
  const plugin = async (app: Api): Promise<void> => {
    acceptJson(app, MEDIA_TYPE);
    app.addHook('preSerialization', async (_, reply) => void reply.type(MEDIA_TYPE));
    app.setErrorHandler((error: FastifyError, request, reply) => {
      const { status, detail, reason, scimType = SCIM_TYPES[String(reason)] } = problemOf(error, request);
      if (status === 401) reply.header('www-authenticate', 'Bearer');
      const code = status === 422 || scimType === 'invalidValue' ? 400 : status;
      reply
        .code(code)
        .send({ schemas: ['urn:ietf:params:scim:api:messages:2.0:Error'], status: String(code), scimType, detail });
    });

    const collections = [scimUsers(services), scimGroups(services)];
    for (const collection of collections) addCollection(app, services, collection);
    const types = collections.map(({ type, schema }) => ({
      id: type,
      name: type,
      endpoint: `/${type}s`,
      schema,
      schemaExtensions:
        schema === USER ? [ENTERPRISE, CUSTOM].map((extension) => ({ schema: extension, required: false })) : [],
    }));
    addDescriptions(app, services, 'ResourceType', types);
    addDescriptions(
      app,
      services,
      'Schema',
      SCHEMAS.map((schema) => ({ ...schema, attributes: schema.attributes.map(describeAttribute) })),
    );
    app.get('/ServiceProviderConfig', { config }, () => ({
      schemas: ['urn:ietf:params:scim:schemas:core:2.0:ServiceProviderConfig'],
      patch: { supported: true },
      filter: { supported: true, maxResults: MAX_PAGE_ITEMS },
      bulk: { supported: false, maxOperations: 0, maxPayloadSize: 0 },
      changePassword: { supported: false },
      sort: { supported: false },
      etag: { supported: false },
      authenticationSchemes: [{ type: 'oauthbearertoken', name: 'Token', description: 'A token with the scope scim' }],
    }));
  };
  await root.register(plugin, { prefix: '/scim/v2' });
};

/** What the server says of itself, as a list and one by one. */
function addDescriptions(
  app: Api,
  { engine }: Services,
  type: 'Schema' | 'ResourceType',
  items: { id: string }[],
): void {
  const described = (): { id: string }[] =>
    items.map((item) => ({
      schemas: [`urn:ietf:params:scim:schemas:core:2.0:${type}`],
      ...item,
      meta: { resourceType: type, location: `${engine.baseUrl}/scim/v2/${type}s/${item.id}` },
    }));
  app.get(`/${type}s`, { config }, () => listOf(described()));
  app.get(`/${type}s/:id`, { config, schema: { params: idParams } }, ({ params }) => {
    const item = described().find(({ id }) => id === params.id);
    if (!item) throw new Refusal('not-found', `There is no ${type} "${params.id}".`);
    return item;
  });
}

function addCollection(app: Api, services: Services, collection: Collection): void {
  const { engine } = services;
  const path = `/${collection.type}s`;
  const one = { config, schema: { params: idParams, querystring: projectionQuery } };
  const locationOf = ({ id }: Resource): string => `${engine.baseUrl}/scim/v2${path}/${encodeURIComponent(id)}`;
  const present = (resource: Resource, query: Projection): object => ({
    meta: { resourceType: collection.type, location: locationOf(resource) },
    ...projected(resource, query),
  });
  const require = (id: string): Resource => {
    const resource = collection.find(id);
    if (!resource) throw new Refusal('not-found', `There is no ${collection.type} "${id}".`);
    return resource;
  };
  const save = (request: FastifyRequest, change: (edit: DirectoryEdit, work: Work) => Resource): Promise<Resource> =>
    editDirectory(services, changeBy(request, 'scim.request', `${request.method} ${path}`), (edit, work) => {
      const resource = change(edit, work);
      const detail = JSON.parse(JSON.stringify(resource));
      audit(work, {
        actor: request.caller,
        action: `scim.${collection.type.toLowerCase()}-saved`,
        target: resource.id,
        detail,
      });
      return resource;
    });

  app.get(path, { config, schema: { querystring: listQuery } }, ({ query }) => {
    const found = collection
      .all(query.filter === undefined ? undefined : equalityIn(query.filter))
      .filter(query.filter === undefined ? () => true : parseFilter(query.filter))
      .sort((a, b) => (a.id < b.id ? -1 : 1));
    const [first, count] = [Math.max(1, query.startIndex), Math.min(Math.max(0, query.count), MAX_PAGE_ITEMS)];
    return listOf(
      found.slice(first - 1, first - 1 + count).map((resource) => present(resource, query)),
      found.length,
      first,
    );
  });
  app.get(`${path}/:id`, one, ({ params, query }) => present(require(params.id), query));
  app.post(path, { config, schema: { querystring: projectionQuery } }, async (request, reply) => {
    const resource = await save(request, (edit, work) => collection.save(edit, work, undefined, request.body));
    reply.code(201).header('location', locationOf(resource));
    return present(resource, request.query);
  });
  app.put(`${path}/:id`, one, async (request) => {
    const { params, query, body } = request;
    return present(
      await save(request, (edit, work) => collection.save(edit, work, require(params.id).id, body)),
      query,
    );
  });
  app.patch(`${path}/:id`, one, async (request) => {
    const { params, query, body } = request;
    const change = (edit: DirectoryEdit, work: Work): Resource => {
      const resource = require(params.id);
      return collection.save(edit, work, resource.id, patched(resource, body));
    };
    return present(await save(request, change), query);
  });
  app.delete(`${path}/:id`, one, async (request, reply) => {
    const { id } = request.params;
    await editDirectory(
      services,
      changeBy(request, `scim.${collection.type.toLowerCase()}-removed`, id),
      (edit, work) => collection.remove(edit, work, require(id).id),
    );
    reply.code(204);
  });
}
