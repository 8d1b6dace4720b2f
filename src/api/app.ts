import cookie from '@fastify/cookie';
import fastify, { type FastifyBaseLogger } from 'fastify';
import { validatorCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import { MAX_BODY_BYTES, MAX_UPLOAD_MS } from '../kernel/limits.ts';
import type { Services } from '../services/services.ts';
import { approvalRoutes } from './cases/index.ts';
import { decisionRoutes } from './decisions/decisions.ts';
import { dispatchRoutes } from './dispatch/index.ts';
import { auditRoutes } from './engine/audit.ts';
import { deploymentRoutes } from './engine/deployments.ts';
import { namedEventRoutes } from './engine/events.ts';
import { instanceRoutes } from './engine/instances.ts';
import { operationRoutes } from './engine/operations.ts';
import { basePathOf, withoutBasePath } from './http/base-path.ts';
import { bodyBudget } from './http/body-budget.ts';
import { drainOnClose } from './http/drain.ts';
import { acceptJson } from './http/json-body.ts';
import { refuseUnknownQuery } from './http/known-query.ts';
import { openApiRoutes } from './http/openapi.ts';
import { sendProblem } from './http/problems.ts';
import { rateLimit } from './http/rate-limit.ts';
import { webAppRoutes } from './http/web-app.ts';
import { ANONYMOUS, authenticate } from './identity/authenticate.ts';
import { ldapRoutes } from './identity/ldap.ts';
import { passwordRoutes } from './identity/passwords.ts';
import { scimRoutes } from './identity/scim.ts';
import { sessionRoutes } from './identity/sessions.ts';
import { singleSignOnRoutes } from './identity/single-sign-on.ts';
import { tokenRoutes } from './identity/tokens.ts';
import { eventRoutes } from './notify/events.ts';
import { notifyRoutes } from './notify/settings.ts';
import { slackRoutes } from './notify/slack.ts';
import { undeliveredRoutes } from './notify/undelivered.ts';
import { absenceRoutes } from './people/absences.ts';
import { calendarRoutes } from './people/calendars.ts';
import { peopleSheetRoutes } from './people/people-sheet.ts';
import { roleRoutes } from './people/roles.ts';
import { userRoutes } from './people/users.ts';
import { placementRoutes } from './placement/placements.ts';
import { stormRoutes } from './placement/storm.ts';
import { policyRoutes } from './policy/index.ts';
import { processRoutes } from './processes/processes.ts';
import { caseReportRoutes } from './reports/cases.ts';
import { monitoringRoutes } from './reports/monitoring.ts';
import { overviewRoutes } from './reports/overview.ts';
import { statisticsRoutes } from './reports/statistics.ts';
import type { Api, Routes } from './routes.ts';
import { soapRoutes } from './soap/index.ts';
import { taskRoutes } from './tasks/index.ts';

const ROUTES: Routes[] = [
  openApiRoutes,
  monitoringRoutes,
  sessionRoutes,
  passwordRoutes,
  singleSignOnRoutes,
  scimRoutes,
  notifyRoutes,
  undeliveredRoutes,
  slackRoutes,
  ldapRoutes,
  userRoutes,
  absenceRoutes,
  peopleSheetRoutes,
  eventRoutes,
  statisticsRoutes,
  overviewRoutes,
  caseReportRoutes,
  tokenRoutes,
  roleRoutes,
  calendarRoutes,
  deploymentRoutes,
  decisionRoutes,
  instanceRoutes,
  namedEventRoutes,
  processRoutes,
  policyRoutes,
  taskRoutes,
  operationRoutes,
  auditRoutes,
  approvalRoutes,
  soapRoutes,
  placementRoutes,
  dispatchRoutes,
  stormRoutes,
  webAppRoutes,
];

export async function createApp(services: Services): Promise<Api> {
  const basePath = basePathOf(services.settings.publicUrl);
  const app = fastify({
    rewriteUrl: basePath ? ({ url = '/' }) => withoutBasePath(basePath, url) : undefined,
    loggerInstance: services.log as FastifyBaseLogger,
    // A request's URL can hold search words, and a logger per request costs time.
    logController: new fastify.LogController({ disableRequestLogging: true }),
    childLoggerFactory: (logger) => logger,
    trustProxy: services.settings.trustProxy.length > 0 && services.settings.trustProxy,
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: MAX_UPLOAD_MS,
    routerOptions: { maxParamLength: 2000 },
    frameworkErrors: sendProblem,
  }).withTypeProvider<ZodTypeProvider>();

  app.setValidatorCompiler(validatorCompiler);
  // Response schemas type the handlers and describe the API. Checking each answer against them again would only cost time.
  app.setSerializerCompiler(() => (data) => JSON.stringify(data));
  app.removeAllContentTypeParsers();
  acceptJson(app, 'application/json');
  app.setErrorHandler(sendProblem);
  await app.register(cookie, { hook: false });
  app.decorateRequest('caller');
  app.decorateRequest('identifiedAt');
  const limitRate = rateLimit(app.server, () => services.engine.committer.queued);
  app.addHook('onRequest', async (request, reply) => {
    // A request that is refused counts too, under its address.
    request.caller = ANONYMOUS;
    try {
      await authenticate(services, request);
    } finally {
      await limitRate(request, reply);
    }
  });
  app.addHook('onRequest', refuseUnknownQuery);
  app.addHook('preParsing', bodyBudget());
  drainOnClose(app);

  for (const addRoutes of ROUTES) await addRoutes(app, services);
  return app;
}
