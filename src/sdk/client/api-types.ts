// Generated from the OpenAPI document by `npm run generate`. Do not edit.

export interface Api {
  paths: {
    '/api/session': {
      /**
       * Who is signed in, and the ways to sign in
       */
      get: {
        responses: {
          200: {
            content: {
              'application/json': {
                user?: User;
                /**
                 * Someone else who issued the credential in use.
                 */
                issuedBy?: string;
                /**
                 * The most that they are to any flow.
                 */
                standing?: 'owner' | 'reader';
                /**
                 * Told to those who are signed in.
                 */
                sendsMail?: boolean;
                demoPeople?: User[];
                /**
                 * Where single sign-on starts, if it is set up.
                 */
                singleSignOn?: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Sign in with a password
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              user: string;
              password: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                user: User;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Sign out
       */
      delete: {
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * Where the browser ends the provider's session too.
                 */
                signOutUrl: string;
              };
            };
          };
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/session/demo': {
      /**
       * View as one of the demo's sample people
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              user: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                user: User;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/invitation': {
      /**
       * Make a one-time link at which a person sets or resets their password
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          201: {
            content: {
              'application/json': {
                url: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/mailed-invitation': {
      /**
       * Mail a person such a link, which nobody else sees
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/password': {
      /**
       * Set a password with a link's token, and sign in
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              token: string;
              password: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                user: User;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/me/password': {
      /**
       * Change the caller's password, and end their other sessions
       */
      put: {
        requestBody: {
          content: {
            'application/json': {
              current: string;
              password: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                user: User;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/password-reset': {
      /**
       * Ask for a reset link by mail
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              user: string;
            };
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/me/mail': {
      /**
       * How the caller gets mail
       */
      get: {
        responses: {
          200: {
            content: {
              'application/json': {
                choice: 'at-once' | 'digest' | 'none';
                /**
                 * Whether this server sends mail.
                 */
                available: boolean;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Choose how to get mail
       */
      put: {
        requestBody: {
          content: {
            'application/json': {
              choice: 'at-once' | 'digest' | 'none';
              /**
               * Ignored.
               */
              available?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                choice: 'at-once' | 'digest' | 'none';
                /**
                 * Whether this server sends mail.
                 */
                available: boolean;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/webhooks': {
      /**
       * List webhooks
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Webhook[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/webhooks/{name}': {
      /**
       * Read a webhook
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Webhook;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Add or change a webhook
       */
      put: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              url: string;
              /**
               * @minItems 1
               * @maxItems 100
               */
              events: string[];
              /**
               * Ignored.
               */
              name?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              etag?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              stoppedAt?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                url: string;
                /**
                 * @minItems 1
                 * @maxItems 100
                 */
                events: string[];
                name: string;
                /**
                 * When its receiver answered 410. Saving it starts it again.
                 */
                stoppedAt?: string;
                /**
                 * This server cannot decrypt it, and `url` is only its origin.
                 */
                keyIsMissing?: true;
                /**
                 * For If-Match.
                 */
                etag: string;
                /**
                 * Only when it is new.
                 */
                secret?: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Remove a webhook
       */
      delete: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/webhooks/{name}/secret': {
      /**
       * Replace a webhook's secret, and sign with the old one too for a while
       */
      post: {
        parameters: {
          path: {
            name: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              overlapHours?: number;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                secret: string;
                oldSecretEndsAt: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/undelivered': {
      /**
       * List mail, chat messages, webhooks and SOAP replies that are failing or were given up
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Undelivered[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/undelivered/resend': {
      /**
       * Send all of them again now
       */
      post: {
        responses: {
          200: {
            content: {
              'application/json': {
                count: number;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/undelivered/{id}/resend': {
      /**
       * Send one again now
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                count: number;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/undelivered/{id}': {
      /**
       * Discard one
       */
      delete: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/ldap': {
      /**
       * Whether people come from LDAP, and how the last sync went
       */
      get: {
        responses: {
          200: {
            content: {
              'application/json': {
                isSetUp: boolean;
                last?: SyncReport;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/ldap/sync': {
      /**
       * Sync people, managers and roles from LDAP now
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              /**
               * Confirms that this many missing people have left.
               */
              leavers?: number;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': SyncReport;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/me': {
      /**
       * Who the caller is
       */
      get: {
        responses: {
          200: {
            content: {
              'application/json': User;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/me/language': {
      /**
       * Set the language of the caller's pages and mail
       */
      put: {
        requestBody: {
          content: {
            'application/json': {
              language: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': User;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users': {
      /**
       * List or search people
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
            search?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: User[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}': {
      /**
       * Read a person
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': User;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Add or change a person
       */
      put: {
        parameters: {
          path: {
            id: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              name: string;
              email?: string | null;
              manager?: string | null;
              department?: string | null;
              language?: string;
              active?: boolean;
              admin?: boolean;
              attributes?: {
                [k: string]: string | number | boolean;
              };
              /**
               * Ignored.
               */
              id?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              etag?: {
                [k: string]: unknown;
              };
              /**
               * Only as it was read.
               */
              roles?: string[];
              /**
               * Only as it was read.
               */
              absences?: AbsenceInput[];
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': User;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/duties': {
      /**
       * What depends on a person, and would need a successor if they left
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * The open tasks that they hold.
                 */
                tasks: {
                  id: string;
                  instance: string;
                }[];
                roles: string[];
                reports: string[];
                /**
                 * Those whose substitute they are, now or later.
                 */
                covered: string[];
                /**
                 * The tokens that they made for others, which would stop.
                 */
                tokens: {
                  id: string;
                  user: string;
                  label?: string;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/people-conflicts': {
      /**
       * List twins, shared mail addresses and loops of managers that an earlier version stored
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  kind: 'same-id' | 'same-address' | 'same-account' | 'manager-loop';
                  people: string[];
                }[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/absences': {
      /**
       * Replace all of a person's absences
       */
      put: {
        parameters: {
          path: {
            id: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * @maxItems 100
               */
              absences: AbsenceInput[];
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': User;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Add an absence, and forget those that are over
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': AbsenceInput;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': User;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/absences/{from}': {
      /**
       * Remove the absence that begins at this time
       */
      delete: {
        parameters: {
          path: {
            id: string;
            from: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        responses: {
          200: {
            content: {
              'application/json': User;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/people-import': {
      /**
       * Preview or apply a CSV file of people
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              csv: string;
              apply?: boolean;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': ImportPlan;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/people-attributes': {
      /**
       * The names of the attributes that people have
       */
      get: {
        responses: {
          200: {
            content: {
              'application/json': {
                names: string[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/people-export': {
      /**
       * Download everyone as CSV
       */
      get: {
        responses: {
          200: {
            content: {
              'text/csv': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/events': {
      /**
       * Hear of changes to the caller's lists and cases
       */
      get: {
        responses: {
          200: {
            content: {
              'text/event-stream': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/statistics/steps': {
      /**
       * Where cases spend their time
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: StepTime[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/statistics/totals': {
      /**
       * Count open and overdue tasks, incidents and dead letters
       */
      get: {
        responses: {
          200: {
            content: {
              'application/json': {
                openTasks: number;
                overdueTasks: number;
                incidents: number;
                deadLetters: number;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/open-tasks': {
      /**
       * List everyone's open tasks, newest case first
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
            only?: 'overdue';
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  id: string;
                  instance: string;
                  process: string;
                  step: string;
                  owner: string | null;
                  createdAt: string;
                  dueAt: string | null;
                }[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/reports/cases': {
      /**
       * Download the cases that the caller may see, with a column for each field
       */
      get: {
        parameters: {
          query?: {
            process?: string;
            deployment?: string;
            search?: string;
            initiator?: string;
            parent?: string;
            status?: 'running' | 'suspended' | 'completed' | 'faulted' | 'terminated';
            outcome?: string;
            relation?: 'initiator' | 'participant' | 'copy';
            startedAfter?: string;
            startedBefore?: string;
            endedAfter?: string;
            endedBefore?: string;
            where?: string;
            format?: 'csv' | 'xlsx';
            timeZone?: string;
          };
        };
        responses: {
          200: {
            content: {
              'text/csv': string;
              'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/reports/summary': {
      /**
       * Count and total a flow's cases that the caller may see
       */
      get: {
        parameters: {
          query: {
            process: string;
            deployment?: string;
            search?: string;
            initiator?: string;
            parent?: string;
            status?: 'running' | 'suspended' | 'completed' | 'faulted' | 'terminated';
            outcome?: string;
            relation?: 'initiator' | 'participant' | 'copy';
            startedAfter?: string;
            startedBefore?: string;
            endedAfter?: string;
            endedBefore?: string;
            where?: string;
            groupBy?: string;
            timeZone?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                count: number;
                /**
                 * The exact sum of each number, for each currency apart.
                 */
                totals: {
                  field: string;
                  currency?: string;
                  sum: string;
                }[];
                /**
                 * More than 100000 cases match, and only the newest are counted.
                 */
                isPartial: boolean;
                /**
                 * The schema of each field that the caller can see.
                 */
                fields: {
                  [k: string]: unknown;
                };
                /**
                 * Largest first.
                 */
                groups: {
                  count: number;
                  /**
                   * The exact sum of each number, for each currency apart.
                   */
                  totals: {
                    field: string;
                    currency?: string;
                    sum: string;
                  }[];
                  value: unknown;
                }[];
                /**
                 * Cases by their start, oldest first.
                 */
                months: {
                  month: string;
                  count: number;
                }[];
                steps: {
                  step: string;
                  /**
                   * Open cases that are there now.
                   */
                  waiting: number;
                  /**
                   * Tasks that were decided there, in the newest 1000 cases.
                   */
                  decided: number;
                  /**
                   * From offer to decision, of those.
                   */
                  meanMs: number | null;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/tokens': {
      /**
       * Make a token, which is shown this once
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              scope?: 'all' | 'read' | 'worker' | 'agent' | 'placement' | 'metrics' | 'scim';
              /**
               * The types of job that a token of the scope worker may take, or * for all.
               */
              jobTypes?: string[];
              label?: string;
              expiresAt?: string;
            };
          };
        };
        responses: {
          201: {
            content: {
              'application/json': {
                id: string;
                user: string;
                scope: 'all' | 'read' | 'worker' | 'agent' | 'placement' | 'metrics' | 'scim';
                jobTypes?: string[];
                label?: string;
                /**
                 * Someone else who made it, or a credential that it was made with.
                 */
                issuedBy?: string;
                createdAt: string;
                expiresAt?: string;
                /**
                 * Someone who could have kept it is no longer an active administrator.
                 */
                stopped?: true;
                token: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * List a person's tokens
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Token[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/tokens/{token}': {
      /**
       * Revoke a token, by its id
       */
      delete: {
        parameters: {
          path: {
            id: string;
            token: string;
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/me/access-notices': {
      /**
       * List the tokens and password links that others made for the caller, and their changes to the caller's address
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: AccessNotice[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/roles': {
      /**
       * List roles
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Role[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/roles/{name}': {
      /**
       * Read a role
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Role;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Set a role's members, in their numbered order
       */
      put: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              members: string[];
              /**
               * Ignored.
               */
              name?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Role;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Remove a role
       */
      delete: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/calendars': {
      /**
       * List calendars
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Calendar[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/calendars/{name}': {
      /**
       * Read a calendar
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Calendar;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Add or change a calendar of business hours
       */
      put: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              timeZone: string;
              /**
               * @minItems 1
               * @maxItems 12
               */
              hours?: {
                from: string;
                to: string;
              }[];
              /**
               * @minItems 1
               * @maxItems 7
               */
              weekdays?: ('mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun')[];
              /**
               * @maxItems 5000
               */
              holidays?: string[];
              /**
               * @maxItems 5000
               */
              makeUpDays?: string[];
              /**
               * Ignored.
               */
              name?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              etag?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Calendar;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Remove a calendar
       */
      delete: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments': {
      /**
       * Deploy a package, or its next version
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              name: string;
              files: {
                [k: string]: string;
              };
              /**
               * The deployment's `current` as the sender last read it, or null for none. If that has changed: 409.
               */
              basedOn?: number | null;
              /**
               * If false, a package that lacks a process of the current version is refused with 409.
               */
              mayDrop?: boolean;
            };
          };
        };
        responses: {
          201: {
            content: {
              'application/json': {
                name: string;
                version: number;
                deployedAt: string;
                deployedBy: string;
                retired: boolean;
                processes: {
                  name: string;
                  title?: string;
                  file: string;
                  language: string;
                  /**
                   * What its language offers beyond running.
                   */
                  capabilities: (
                    | 'explain'
                    | 'graph'
                    | 'diagram'
                    | 'outline'
                    | 'caseForm'
                    | 'abilities'
                    | 'migrate'
                    | 'dossier'
                  )[];
                  startable: boolean;
                }[];
                endpoints: {
                  service: string;
                  port: string;
                  url: string;
                }[];
                diagnostics: Diagnostic[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * List deployments
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Deployment[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments/{name}': {
      /**
       * Read a deployment
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Deployment;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments/{name}/versions/{version}': {
      /**
       * Read a version's files and endpoints. An owner gets only the files of their flows
       */
      get: {
        parameters: {
          path: {
            name: string;
            version: number;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                files: {
                  [k: string]: string;
                };
                endpoints: {
                  service: string;
                  port: string;
                  url: string;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments/{name}/versions/{version}/retire': {
      /**
       * Start no more instances on a version
       */
      post: {
        parameters: {
          path: {
            name: string;
            version: number;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': DeploymentVersion;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments/{name}/versions/{version}/reinstate': {
      /**
       * Undo the retirement of a version
       */
      post: {
        parameters: {
          path: {
            name: string;
            version: number;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': DeploymentVersion;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/decisions': {
      /**
       * List the decisions of each deployment's current version
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: DeployedDecision[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/decisions/evaluate': {
      /**
       * Ask a deployed decision or decision service
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              /**
               * Its id, or else its name.
               */
              decision: string;
              /**
               * Needed only if several deployments have that decision.
               */
              deployment?: string;
              /**
               * The current one, unless given.
               */
              version?: number;
              inputs?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                result: unknown;
                fired: {
                  id: string;
                  decision: string;
                  rules: {
                    id: string;
                    number: number;
                  }[];
                }[];
                /**
                 * The values that were absent, and were taken as null.
                 */
                warnings: string[];
                deployment: string;
                version: number;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/decisions/trial': {
      /**
       * Read or rewrite a table of a model, check it and try it, storing nothing
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              files: {
                [k: string]: string;
              };
              /**
               * If `files` lacks it, it is a new model.
               */
              file: string;
              /**
               * Its id.
               */
              decision: string;
              /**
               * A new model's name.
               */
              name?: string;
              table?: DecisionTableInput;
              inputs?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                table?: DecisionTable;
                /**
                 * The text of the file.
                 */
                model: string;
                findings: {
                  severity: 'error' | 'warning';
                  code: string;
                  message: string;
                  file: string;
                  line: number;
                  column: number;
                  step?: string;
                  /**
                   * In a flow file, the keys and list positions that lead to it.
                   */
                  path?: string[];
                  /**
                   * Counted from 0.
                   */
                  rule?: number;
                  /**
                   * Counted from 0, inputs first.
                   */
                  cell?: number;
                  /**
                   * An input that shows a gap or an overlap.
                   */
                  example?: string;
                  /**
                   * The numbers of two rules that overlap.
                   */
                  rules?: number[];
                }[];
                inputs: {
                  name: string;
                  type: string;
                }[];
                outcome?: {
                  result: unknown;
                  fired: {
                    id: string;
                    decision: string;
                    rules: {
                      id: string;
                      number: number;
                    }[];
                  }[];
                  /**
                   * The values that were absent, and were taken as null.
                   */
                  warnings: string[];
                  error?: string;
                };
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/decisions/sheet': {
      /**
       * Read a table's columns and rules from a spreadsheet's CSV, storing nothing
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              csv: string;
              table?: DecisionTableInput;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': DecisionTable;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances': {
      /**
       * Start a flow
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              process: string;
              data?: {
                [k: string]: unknown;
              };
              /**
               * A business key, for a language that has them.
               */
              key?: string;
            };
          };
        };
        responses: {
          201: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * List the instances that the caller may see, newest first
       */
      get: {
        parameters: {
          query?: {
            process?: string;
            deployment?: string;
            search?: string;
            initiator?: string;
            parent?: string;
            status?: 'running' | 'suspended' | 'completed' | 'faulted' | 'terminated';
            outcome?: string;
            relation?: 'initiator' | 'participant' | 'copy';
            startedAfter?: string;
            startedBefore?: string;
            endedAfter?: string;
            endedBefore?: string;
            where?: string;
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Instance[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}': {
      /**
       * Read an instance
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/history': {
      /**
       * Read an instance's history, oldest first
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: HistoryEvent[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/suspend': {
      /**
       * Stop an instance from moving until it is resumed
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/resume': {
      /**
       * Let a suspended instance go on
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/terminate': {
      /**
       * End an instance now
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/retry': {
      /**
       * Try again whatever raised an instance's incidents
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/messages': {
      /**
       * Give a message to the one instance that waits for it, or else start one with it
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              name: string;
              data?: {
                [k: string]: unknown;
              };
              /**
               * The instance's id, number or business key.
               */
              key?: string;
              instance?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/signals': {
      /**
       * Give a signal to all that wait for it, and start every process that begins with it
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              name: string;
              data?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                instances: string[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/processes': {
      /**
       * List the processes other than flows that the caller may start by hand, with their start forms
       */
      get: {
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  name: string;
                  title: string;
                  form: {
                    [k: string]: unknown;
                  };
                  editable: string[];
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/processes/{name}/steps': {
      /**
       * The titles of a process's steps in its current version, by their ids
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                titles: {
                  [k: string]: string;
                };
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/packages/check': {
      /**
       * Check a package without deploying it
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              files: {
                [k: string]: string;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                diagnostics: Diagnostic[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/diagram': {
      /**
       * Where an instance's tokens are and have been, by the elements of its file
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                file: string;
                elements: {
                  id: string;
                  name?: string;
                  kind: string;
                  /**
                   * The tokens that are at it now.
                   */
                  active: number;
                  completed: number;
                  incidents: number;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/data': {
      /**
       * Set variables of a process's own scope. Conditional events react
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              data: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/move': {
      /**
       * Cancel the tokens at one element, start one before another, or both
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              from?: string;
              to?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tables': {
      /**
       * List lookup tables
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  name: string;
                  key: string;
                  columns: string[];
                  rowCount: number;
                }[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tables/{name}': {
      /**
       * Read a lookup table
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': LookupTable;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Add or replace a lookup table
       */
      put: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * The column by which a row is looked up.
               */
              key: string;
              /**
               * @maxItems 50000
               */
              rows: {
                [k: string]: string | number | boolean;
              }[];
              /**
               * Ignored.
               */
              name?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              columns?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              etag?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': LookupTable;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Remove a lookup table
       */
      delete: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/table-previews': {
      /**
       * Read a spreadsheet as a table, and compare it with the stored one. It changes nothing
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              /**
               * The table that it would replace.
               */
              name?: string;
              /**
               * A CSV file in UTF-8, or an .xlsx workbook, in base64.
               */
              file: string;
              /**
               * By default the stored table's, or else the first column.
               */
              key?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                key: string;
                columns: string[];
                rows: {
                  [k: string]: string | number | boolean;
                }[];
                /**
                 * With any of these, the file must not be used.
                 */
                problems: {
                  line: number;
                  message: string;
                  reason: string;
                  subject?: string;
                }[];
                notes: {
                  line: number;
                  message: string;
                  reason: string;
                  subject?: string;
                }[];
                added: string[];
                changed: string[];
                removed: string[];
                /**
                 * Of the table that it was compared with.
                 */
                etag?: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/table-exports/{name}': {
      /**
       * Download a table as CSV
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'text/csv': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/balances': {
      /**
       * List balances
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
            search?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Balance[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Add or set many balances, all or none
       */
      patch: {
        requestBody: {
          content: {
            'application/json': {
              /**
               * @maxItems 50000
               */
              balances: {
                name: string;
                amount: number;
                /**
                 * The amount that it must have now, or null if it must be new.
                 */
                from?: number | null;
              }[];
            };
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/balances/{name}': {
      /**
       * Read a balance
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Balance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Add a balance, or set its amount. What is held and spent stays.
       */
      put: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              amount: number;
              /**
               * Ignored.
               */
              name?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              held?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              spent?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              available?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              etag?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Balance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Remove a balance of which nothing is held
       */
      delete: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/balance-previews': {
      /**
       * Read a spreadsheet of names and amounts, and list the balances that it would change. It changes nothing
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              /**
               * A CSV file in UTF-8, or an .xlsx workbook, in base64.
               */
              file: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                balances: {
                  line: number;
                  name: string;
                  amount: number;
                  from: number | null;
                }[];
                /**
                 * With any of these, the file must not be used.
                 */
                problems: {
                  line: number;
                  message: string;
                  reason: string;
                  subject?: string;
                }[];
                notes: {
                  line: number;
                  message: string;
                  reason: string;
                  subject?: string;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/balance-export': {
      /**
       * Download every balance as CSV
       */
      get: {
        responses: {
          200: {
            content: {
              'text/csv': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/connections': {
      /**
       * List connections
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Connection[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/connections/{name}': {
      /**
       * Read a connection
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Connection;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Add or change a system that HTTP steps may call
       */
      put: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * A step's path is added to it.
               */
              url: string;
              /**
               * Secrets, which are never shown again. Left out, they stay, as long as the origin does.
               */
              headers?: {
                [k: string]: string;
              };
              /**
               * Ignored.
               */
              name?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              headerNames?: {
                [k: string]: unknown;
              };
              /**
               * Ignored.
               */
              etag?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Connection;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Remove a connection
       */
      delete: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks': {
      /**
       * List the caller's tasks, newest first
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
            list?: 'claimable' | 'todo' | 'done' | 'notifications' | 'overseen';
            instance?: string;
            process?: string;
            initiator?: string;
            search?: string;
            dueBefore?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Task[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}': {
      /**
       * Read a task
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': TaskDetail;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/form': {
      /**
       * How to show and fill in an open task
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                [k: string]: unknown;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/history': {
      /**
       * What has happened to a task, oldest first
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  seq: number;
                  at: string;
                  type: string;
                  actor?: string;
                  action?: string;
                  to?: string;
                  comment?: string;
                  issuedBy?: string;
                }[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/activate': {
      /**
       * Offer a task ahead of its scheduled activation
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/nominate': {
      /**
       * Name the people for a task that has none
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              users?: string[];
              roles?: string[];
              comment?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/claim': {
      /**
       * Take an offered task
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/start': {
      /**
       * Begin work on a task, claiming it if need be
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/stop': {
      /**
       * Stop work on a task, and keep it
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/release': {
      /**
       * Offer a task to its candidates again
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/delegate': {
      /**
       * Hand a task to someone else
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              to: string;
              comment?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/forward': {
      /**
       * Offer a task to others in your place
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              users?: string[];
              roles?: string[];
              comment?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/suspend': {
      /**
       * Put a task on hold
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/suspend-until': {
      /**
       * Put a task on hold for a time
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              until: string;
              comment?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/resume': {
      /**
       * Take a task off hold
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/fail': {
      /**
       * End a task with one of its faults
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              fault?: {
                name: string;
                /**
                 * XML text.
                 */
                data?: string;
              };
              comment?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/skip': {
      /**
       * End a task that is not needed
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/cancel': {
      /**
       * Withdraw a task, as its creator or an administrator
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/remove': {
      /**
       * Take a notification off your list
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/priority': {
      /**
       * Change the priority of a task
       */
      put: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              priority: number;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/output': {
      /**
       * Save the data with which to complete a task later
       */
      put: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              data: {
                [k: string]: unknown;
              };
              /**
               * The same fields as you read them. Changes made since then are kept, and a clash is a 409.
               */
              base?: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Discard the saved data
       */
      delete: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/fault': {
      /**
       * Save the fault with which to fail a task later
       */
      put: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              fault: {
                name: string;
                /**
                 * XML text.
                 */
                data?: string;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Discard the saved fault
       */
      delete: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Task;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/complete': {
      /**
       * Decide a task, claiming it if need be
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * Only a WS-HumanTask task can do without.
               */
              action?: string;
              data?: {
                [k: string]: unknown;
              };
              /**
               * The same fields as you read them. Changes made since then are kept, and a clash is a 409.
               */
              base?: {
                [k: string]: unknown;
              };
              comment?: string;
              next?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                task: Task;
                instance: Instance;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/comments': {
      /**
       * List a task's comments
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  id: string;
                  author: string;
                  addedAt: string;
                  text: string;
                  changedAt: string;
                }[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Comment on a task
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              text: string;
            };
          };
        };
        responses: {
          201: {
            content: {
              'application/json': {
                id: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/comments/{note}': {
      /**
       * Change your comment
       */
      put: {
        parameters: {
          path: {
            id: string;
            note: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              text: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                id: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Delete a task's comment
       */
      delete: {
        parameters: {
          path: {
            id: string;
            note: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                id: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/attachments/{note}': {
      /**
       * Delete a task's attachment
       */
      delete: {
        parameters: {
          path: {
            id: string;
            note: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                id: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Download a task's attachment
       */
      get: {
        parameters: {
          path: {
            id: string;
            note: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/octet-stream': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/tasks/{id}/attachments': {
      /**
       * List a task's attachments
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  id: string;
                  author: string;
                  addedAt: string;
                  name: string;
                  contentType: string;
                }[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Attach a file to a task, sent as application/octet-stream
       */
      post: {
        parameters: {
          query: {
            name: string;
            contentType?: string;
          };
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/octet-stream': string;
          };
        };
        responses: {
          201: {
            content: {
              'application/json': {
                id: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/me/drafts/{subject}': {
      /**
       * Read what you have typed and not yet sent
       */
      get: {
        parameters: {
          path: {
            subject: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * Null while there is no draft. To save, give the one that you read.
                 */
                revision: string | null;
                content: {
                  [k: string]: unknown;
                };
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Keep a draft, or throw it away with empty content
       */
      put: {
        parameters: {
          path: {
            subject: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * Null while there is no draft. To save, give the one that you read.
               */
              revision: string | null;
              content: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * Null while there is no draft. To save, give the one that you read.
                 */
                revision: string | null;
                content: {
                  [k: string]: unknown;
                };
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/incidents': {
      /**
       * List what needs an administrator
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
            instance?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Incident[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/dead-letters': {
      /**
       * List messages that no instance took
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: DeadLetter[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/dead-letters/{id}/resend': {
      /**
       * Deliver a dead letter again
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * Absent when it is stored again.
                 */
                instance?: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/dead-letters/{id}': {
      /**
       * Discard a dead letter
       */
      delete: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/audit': {
      /**
       * List administrative changes, newest first
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
            search?: string;
            actor?: string;
            about?: string;
            kind?: string;
            from?: string;
            until?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: AuditEntry[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flows': {
      /**
       * List the flows that the caller may start
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Flow[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flows/{name}': {
      /**
       * Read a flow, with its graph
       */
      get: {
        parameters: {
          query?: {
            version?: number;
          };
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                name: string;
                title: string;
                description?: string;
                /**
                 * What its actions and outcomes are called in the caller's language, where the flow says.
                 */
                labels?: {
                  [k: string]: string;
                };
                deployment: string;
                version: number;
                mayStart: boolean;
                /**
                 * What the caller is to it, by their roles.
                 */
                standing?: 'owner' | 'reader';
                /**
                 * JSON Schema of what the initiator fills in.
                 */
                form: {
                  [k: string]: unknown;
                };
                /**
                 * Zero when it takes no files.
                 */
                maxAttachmentBytes: number;
                graph: {
                  start: string;
                  nodes: {
                    /**
                     * `step:NAME`, `outcome:NAME`, or `join:NAME` for the end of a parallel step.
                     */
                    id: string;
                    kind:
                      | 'people'
                      | 'service'
                      | 'parallel'
                      | 'route'
                      | 'wait'
                      | 'call'
                      | 'http'
                      | 'decide'
                      | 'join'
                      | 'outcome';
                    name: string;
                    title: string;
                    by?: {
                      kind: 'initiator' | 'role' | 'manager' | 'field' | 'managersUntil' | 'peopleFrom' | 'roleFrom';
                      expression?: string;
                      role?: string;
                      levels?: number;
                      field?: string;
                      sameDepartment?: boolean;
                    };
                    /**
                     * The flow, message, connection or decision that it is about.
                     */
                    subject?: string;
                    /**
                     * `in-order`, `any`, `all`, or a quorum such as `2` or `60%`.
                     */
                    mode?: string;
                    /**
                     * The parallel step in one of whose branches it lies.
                     */
                    parallel?: string;
                    /**
                     * Only in the graph of a case.
                     */
                    status?: 'active' | 'passed';
                    actors?: string[];
                  }[];
                  edges: {
                    from: string;
                    to: string;
                    kind: 'forward' | 'exit' | 'branch';
                    action?: string;
                    when?: string;
                  }[];
                };
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flows/{name}/source': {
      /**
       * Read a flow's file
       */
      get: {
        parameters: {
          query?: {
            version?: number;
          };
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                deployment: string;
                version: number;
                file: string;
                text: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flows/{name}/migrate': {
      /**
       * Move running cases to a newer version
       */
      post: {
        parameters: {
          path: {
            name: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * True only lists what would move, and what cannot and why.
               */
              dryRun: boolean;
              /**
               * Default: the current one.
               */
              toVersion?: number;
              /**
               * Default: every older one.
               */
              fromVersion?: number;
              /**
               * Default: every running case.
               */
              instances?: string[];
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                version: number;
                dryRun: boolean;
                moved: string[];
                refused: {
                  id: string;
                  reason: string;
                  /**
                   * What a problem document would add, such as a stable `reason`.
                   */
                  cause: {
                    [k: string]: unknown;
                  };
                }[];
                /**
                 * The votes in moved cases that no longer count.
                 */
                askedAgain: {
                  id: string;
                  step: string;
                  people: string[];
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/form-previews': {
      /**
       * A form's computed fields and broken rules, for its values so far. It changes nothing
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              /**
               * For a new request.
               */
              flow?: string;
              /**
               * For a case that is being edited.
               */
              instance?: string;
              /**
               * The whole form.
               */
              data: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * Null for one that cannot be worked out yet.
                 */
                computed: {
                  [k: string]: unknown;
                };
                faults: {
                  field?: string;
                  message: string;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/form-choices': {
      /**
       * The choices of a form's field that has a `table`: each row's key and label, and no other column
       */
      get: {
        parameters: {
          query: {
            flow?: string;
            instance?: string;
            table: string;
            label?: string;
            search?: string;
            limit?: number;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  value: string | number | boolean;
                  label: string;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flow-checks': {
      /**
       * Check an unsaved flow, also against the live directory
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              text: string;
              /**
               * The one in which it would be published, whose decisions it can use.
               */
              deployment?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                ok: boolean;
                diagnostics: Diagnostic[];
                graph?: {
                  start: string;
                  nodes: {
                    /**
                     * `step:NAME`, `outcome:NAME`, or `join:NAME` for the end of a parallel step.
                     */
                    id: string;
                    kind:
                      | 'people'
                      | 'service'
                      | 'parallel'
                      | 'route'
                      | 'wait'
                      | 'call'
                      | 'http'
                      | 'decide'
                      | 'join'
                      | 'outcome';
                    name: string;
                    title: string;
                    by?: {
                      kind: 'initiator' | 'role' | 'manager' | 'field' | 'managersUntil' | 'peopleFrom' | 'roleFrom';
                      expression?: string;
                      role?: string;
                      levels?: number;
                      field?: string;
                      sameDepartment?: boolean;
                    };
                    /**
                     * The flow, message, connection or decision that it is about.
                     */
                    subject?: string;
                    /**
                     * `in-order`, `any`, `all`, or a quorum such as `2` or `60%`.
                     */
                    mode?: string;
                    /**
                     * The parallel step in one of whose branches it lies.
                     */
                    parallel?: string;
                    /**
                     * Only in the graph of a case.
                     */
                    status?: 'active' | 'passed';
                    actors?: string[];
                  }[];
                  edges: {
                    from: string;
                    to: string;
                    kind: 'forward' | 'exit' | 'branch';
                    action?: string;
                    when?: string;
                  }[];
                };
                form?: {
                  [k: string]: unknown;
                };
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flow-trials': {
      /**
       * Run an unsaved flow with the real directory or pretend people, storing nothing
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              text: string;
              /**
               * Pretend people, in place of the real directory. Members of a role act in the order of this list.
               *
               * @maxItems 200
               */
              people?: {
                id: string;
                name?: string;
                manager?: string;
                department?: string;
                attributes?: {
                  [k: string]: string | number | boolean;
                };
                /**
                 * @maxItems 200
                 */
                roles?: string[];
              }[];
              initiator: string;
              data?: {
                [k: string]: unknown;
              };
              /**
               * @maxItems 200
               */
              actions?: (
                | {
                    type: 'complete';
                    by: string;
                    action: string;
                    /**
                     * Needed only by someone with tasks in two branches.
                     */
                    step?: string;
                    data?: {
                      [k: string]: unknown;
                    };
                    comment?: string;
                    next?: string;
                  }
                | {
                    type: 'delegate';
                    by: string;
                    to: string;
                    step?: string;
                  }
                | {
                    type: 'job';
                    step?: string;
                    action?: string;
                    data?: {
                      [k: string]: unknown;
                    };
                  }
                | {
                    type: 'answer';
                    step?: string;
                    body: unknown;
                  }
                | {
                    type: 'children';
                    step?: string;
                    /**
                     * @minItems 1
                     */
                    endings: {
                      outcome: string;
                      data?: {
                        [k: string]: unknown;
                      };
                    }[];
                  }
                | {
                    type: 'message';
                    name: string;
                    data?: {
                      [k: string]: unknown;
                    };
                  }
                | {
                    type: 'wait';
                  }
              )[];
              /**
               * The one in which it would be published, whose decisions it can use.
               */
              deployment?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                now: string;
                outcome: string | null;
                data: {
                  [k: string]: unknown;
                };
                steps: string[];
                tasks: {
                  step: string;
                  title: string;
                  people: string[];
                  actions: string[];
                  data: {
                    [k: string]: unknown;
                  };
                  form: {
                    [k: string]: unknown;
                  };
                }[];
                jobs: {
                  step: string;
                  type: string;
                  actions: string[];
                  data: {
                    [k: string]: unknown;
                  };
                }[];
                /**
                 * What HTTP steps would send. Nothing is sent.
                 */
                calls: {
                  step: string;
                  request: {
                    [k: string]: unknown;
                  };
                }[];
                children: {
                  step: string;
                  flow: string;
                  each: {
                    [k: string]: unknown;
                  }[];
                }[];
                /**
                 * The names of those that it waits for.
                 */
                messages: string[];
                /**
                 * No balance is drawn on, or asked.
                 */
                holds: {
                  balance: string;
                  amount: string;
                }[];
                /**
                 * The steps that its end would undo.
                 */
                undone: string[];
                number?: string;
                canWait: boolean;
                incidents: string[];
                explanation: {
                  summary: string;
                  waiting: {
                    step: string;
                    title: string;
                    kind: 'people' | 'service' | 'message' | 'timer' | 'children' | 'fault';
                    mode?: 'in-order' | 'any' | 'all' | 'quorum';
                    quorum?: number;
                    /**
                     * What the step waits for.
                     */
                    reason: string;
                    /**
                     * What would move it on.
                     */
                    unblock: string;
                    /**
                     * Whether it needs an administrator.
                     */
                    blocked: boolean;
                    /**
                     * Those who can act now.
                     */
                    people: {
                      id: string;
                      name: string;
                      why: string;
                      /**
                       * `why` as a code, for other languages.
                       */
                      as:
                        | 'initiator'
                        | 'manager'
                        | 'role'
                        | 'field'
                        | 'managersUntil'
                        | 'peopleFrom'
                        | 'roleFrom'
                        | 'successor'
                        | 'joiner'
                        | 'extra'
                        | 'owner'
                        | 'candidate'
                        | 'inactive'
                        | 'left'
                        | 'own-request'
                        | 'acted-before';
                      role?: string;
                      through?: 'absence' | 'escalation' | 'delegation';
                      /**
                       * The participant in whose place they act.
                       */
                      for?: string;
                    }[];
                    /**
                     * Roles whose members can act now, and are not listed one by one.
                     */
                    roles?: string[];
                    /**
                     * Those whose turn is still to come.
                     */
                    later: {
                      id: string;
                      name: string;
                      why: string;
                      /**
                       * `why` as a code, for other languages.
                       */
                      as:
                        | 'initiator'
                        | 'manager'
                        | 'role'
                        | 'field'
                        | 'managersUntil'
                        | 'peopleFrom'
                        | 'roleFrom'
                        | 'successor'
                        | 'joiner'
                        | 'extra'
                        | 'owner'
                        | 'candidate'
                        | 'inactive'
                        | 'left'
                        | 'own-request'
                        | 'acted-before';
                      role?: string;
                      through?: 'absence' | 'escalation' | 'delegation';
                      /**
                       * The participant in whose place they act.
                       */
                      for?: string;
                    }[];
                    /**
                     * Those whom the flow names, but who cannot act.
                     */
                    leftOut: {
                      id: string;
                      name: string;
                      why: string;
                      /**
                       * `why` as a code, for other languages.
                       */
                      as:
                        | 'initiator'
                        | 'manager'
                        | 'role'
                        | 'field'
                        | 'managersUntil'
                        | 'peopleFrom'
                        | 'roleFrom'
                        | 'successor'
                        | 'joiner'
                        | 'extra'
                        | 'owner'
                        | 'candidate'
                        | 'inactive'
                        | 'left'
                        | 'own-request'
                        | 'acted-before';
                      role?: string;
                      through?: 'absence' | 'escalation' | 'delegation';
                      /**
                       * The participant in whose place they act.
                       */
                      for?: string;
                    }[];
                    votes: {
                      by: string;
                      action: string;
                      extra?: boolean;
                      against: boolean;
                    }[];
                    dueAt?: string;
                  }[];
                };
                graph: {
                  start: string;
                  nodes: {
                    /**
                     * `step:NAME`, `outcome:NAME`, or `join:NAME` for the end of a parallel step.
                     */
                    id: string;
                    kind:
                      | 'people'
                      | 'service'
                      | 'parallel'
                      | 'route'
                      | 'wait'
                      | 'call'
                      | 'http'
                      | 'decide'
                      | 'join'
                      | 'outcome';
                    name: string;
                    title: string;
                    by?: {
                      kind: 'initiator' | 'role' | 'manager' | 'field' | 'managersUntil' | 'peopleFrom' | 'roleFrom';
                      expression?: string;
                      role?: string;
                      levels?: number;
                      field?: string;
                      sameDepartment?: boolean;
                    };
                    /**
                     * The flow, message, connection or decision that it is about.
                     */
                    subject?: string;
                    /**
                     * `in-order`, `any`, `all`, or a quorum such as `2` or `60%`.
                     */
                    mode?: string;
                    /**
                     * The parallel step in one of whose branches it lies.
                     */
                    parallel?: string;
                    /**
                     * Only in the graph of a case.
                     */
                    status?: 'active' | 'passed';
                    actors?: string[];
                  }[];
                  edges: {
                    from: string;
                    to: string;
                    kind: 'forward' | 'exit' | 'branch';
                    action?: string;
                    when?: string;
                  }[];
                };
                history: {
                  [k: string]: unknown;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flow-rehearsals': {
      /**
       * Replay a flow's newest cases through an unsaved version of it. It stores and sends nothing
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              text: string;
              /**
               * The one in which it would be published, whose decisions it can use.
               */
              deployment?: string;
              limit?: number;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                replayed: number;
                unchanged: number;
                /**
                 * Cases that cannot be read, take too long, or rest on fields that are hidden from the caller.
                 */
                unknown: number;
                /**
                 * The cases that would go otherwise, gravest first.
                 */
                groups: {
                  /**
                   * The gravest. `mended` is a case that only the published flow leaves stuck.
                   */
                  difference: 'stuck' | 'mended' | 'outcome' | 'route' | 'people';
                  /**
                   * Of its first case. The others take the same steps to the same end.
                   */
                  published: {
                    way: {
                      step: string;
                      title: string;
                      people: string[];
                      /**
                       * The real case never decided this step, so it was taken forward.
                       */
                      assumed?: true;
                    }[];
                    outcome?: string;
                    stuck?: {
                      /**
                       * Absent if it is refused at the start.
                       */
                      step?: string;
                      cause: string;
                    };
                  };
                  draft: {
                    way: {
                      step: string;
                      title: string;
                      people: string[];
                      /**
                       * The real case never decided this step, so it was taken forward.
                       */
                      assumed?: true;
                    }[];
                    outcome?: string;
                    stuck?: {
                      /**
                       * Absent if it is refused at the start.
                       */
                      step?: string;
                      cause: string;
                    };
                  };
                  /**
                   * With the people who would be asked in addition, and no longer.
                   */
                  cases: {
                    id: string;
                    title: string;
                    number?: string;
                    initiator: string;
                    startedAt: string;
                    added: string[];
                    dropped: string[];
                  }[];
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/departure': {
      /**
       * What would be left with nobody if this person left. An owner hears of their own flows
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * Open cases with a step that too few people could then decide, where they are or on their way forward.
                 */
                cases: {
                  id: string;
                  title: string;
                  number?: string;
                  initiator: string;
                  process: string;
                  processTitle: string;
                  step: string;
                  stepTitle: string;
                  /**
                   * It waits at that step now.
                   */
                  isThere: boolean;
                }[];
                /**
                 * Steps of published flows that new cases would wait at, or skip. With `reports`, only the cases of those people.
                 */
                steps: {
                  process: string;
                  processTitle: string;
                  step: string;
                  stepTitle: string;
                  role?: string;
                  isSkipped: boolean;
                  reports: string[];
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flow-drafts': {
      /**
       * List saved drafts
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: FlowDraft[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flow-drafts/{name}': {
      /**
       * Read a draft
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                name: string;
                revision: number;
                savedAt: string;
                savedBy: string;
                text: string;
                /**
                 * The published version that it began from.
                 */
                basedOn: {
                  deployment: string;
                  version: number;
                  text: string;
                } | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Save a draft, which need not be valid
       */
      put: {
        parameters: {
          path: {
            name: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              text: string;
              /**
               * The revision that was opened. If another was saved since, or the draft was deleted: 409.
               */
              revision?: number;
              /**
               * The published version that the text began from, or null for none. If the flow has changed since: 409. By default a draft keeps its own, and a new one takes the current version.
               */
              basedOn?: {
                deployment: string;
                version: number;
              } | null;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': FlowDraft;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Delete a draft
       */
      delete: {
        parameters: {
          query?: {
            revision?: number;
          };
          path: {
            name: string;
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/explain': {
      /**
       * Whom it waits for, why them, and what would unblock it
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                summary: string;
                waiting: {
                  step: string;
                  title: string;
                  kind: 'people' | 'service' | 'message' | 'timer' | 'children' | 'fault';
                  mode?: 'in-order' | 'any' | 'all' | 'quorum';
                  quorum?: number;
                  /**
                   * What the step waits for.
                   */
                  reason: string;
                  /**
                   * What would move it on.
                   */
                  unblock: string;
                  /**
                   * Whether it needs an administrator.
                   */
                  blocked: boolean;
                  /**
                   * Those who can act now.
                   */
                  people: {
                    id: string;
                    name: string;
                    why: string;
                    /**
                     * `why` as a code, for other languages.
                     */
                    as:
                      | 'initiator'
                      | 'manager'
                      | 'role'
                      | 'field'
                      | 'managersUntil'
                      | 'peopleFrom'
                      | 'roleFrom'
                      | 'successor'
                      | 'joiner'
                      | 'extra'
                      | 'owner'
                      | 'candidate'
                      | 'inactive'
                      | 'left'
                      | 'own-request'
                      | 'acted-before';
                    role?: string;
                    through?: 'absence' | 'escalation' | 'delegation';
                    /**
                     * The participant in whose place they act.
                     */
                    for?: string;
                  }[];
                  /**
                   * Roles whose members can act now, and are not listed one by one.
                   */
                  roles?: string[];
                  /**
                   * Those whose turn is still to come.
                   */
                  later: {
                    id: string;
                    name: string;
                    why: string;
                    /**
                     * `why` as a code, for other languages.
                     */
                    as:
                      | 'initiator'
                      | 'manager'
                      | 'role'
                      | 'field'
                      | 'managersUntil'
                      | 'peopleFrom'
                      | 'roleFrom'
                      | 'successor'
                      | 'joiner'
                      | 'extra'
                      | 'owner'
                      | 'candidate'
                      | 'inactive'
                      | 'left'
                      | 'own-request'
                      | 'acted-before';
                    role?: string;
                    through?: 'absence' | 'escalation' | 'delegation';
                    /**
                     * The participant in whose place they act.
                     */
                    for?: string;
                  }[];
                  /**
                   * Those whom the flow names, but who cannot act.
                   */
                  leftOut: {
                    id: string;
                    name: string;
                    why: string;
                    /**
                     * `why` as a code, for other languages.
                     */
                    as:
                      | 'initiator'
                      | 'manager'
                      | 'role'
                      | 'field'
                      | 'managersUntil'
                      | 'peopleFrom'
                      | 'roleFrom'
                      | 'successor'
                      | 'joiner'
                      | 'extra'
                      | 'owner'
                      | 'candidate'
                      | 'inactive'
                      | 'left'
                      | 'own-request'
                      | 'acted-before';
                    role?: string;
                    through?: 'absence' | 'escalation' | 'delegation';
                    /**
                     * The participant in whose place they act.
                     */
                    for?: string;
                  }[];
                  votes: {
                    by: string;
                    action: string;
                    extra?: boolean;
                    against: boolean;
                  }[];
                  dueAt?: string;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/graph': {
      /**
       * A case's flow, marked with where it is and has been
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                start: string;
                nodes: {
                  /**
                   * `step:NAME`, `outcome:NAME`, or `join:NAME` for the end of a parallel step.
                   */
                  id: string;
                  kind:
                    | 'people'
                    | 'service'
                    | 'parallel'
                    | 'route'
                    | 'wait'
                    | 'call'
                    | 'http'
                    | 'decide'
                    | 'join'
                    | 'outcome';
                  name: string;
                  title: string;
                  by?: {
                    kind: 'initiator' | 'role' | 'manager' | 'field' | 'managersUntil' | 'peopleFrom' | 'roleFrom';
                    expression?: string;
                    role?: string;
                    levels?: number;
                    field?: string;
                    sameDepartment?: boolean;
                  };
                  /**
                   * The flow, message, connection or decision that it is about.
                   */
                  subject?: string;
                  /**
                   * `in-order`, `any`, `all`, or a quorum such as `2` or `60%`.
                   */
                  mode?: string;
                  /**
                   * The parallel step in one of whose branches it lies.
                   */
                  parallel?: string;
                  /**
                   * Only in the graph of a case.
                   */
                  status?: 'active' | 'passed';
                  actors?: string[];
                }[];
                edges: {
                  from: string;
                  to: string;
                  kind: 'forward' | 'exit' | 'branch';
                  action?: string;
                  when?: string;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/form': {
      /**
       * JSON Schema of the fields that the caller may see
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                title: string;
                schema: {
                  [k: string]: unknown;
                };
                /**
                 * What its actions and outcomes are called in the caller's language, where the flow says.
                 */
                labels?: {
                  [k: string]: string;
                };
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/abilities': {
      /**
       * What the caller may do to a case
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                withdraw: boolean;
                comment: boolean;
                /**
                 * The caller may suspend, resume, retry and terminate it, and read its incidents.
                 */
                mend?: boolean;
                attach: boolean;
                maxAttachmentBytes: number;
                dossier: boolean;
                /**
                 * The roles to which the caller may add a participant.
                 */
                join: string[];
                /**
                 * The roles that the caller may leave.
                 */
                leave: string[];
                /**
                 * The fields that the caller may fill in, because a condition on them fails.
                 */
                correct: string[];
                /**
                 * For administrators: everyone who could be removed from one of the case's roles.
                 */
                participants: {
                  role: string;
                  user: string;
                  extra: boolean;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/changes': {
      /**
       * What has changed since a person last decided
       */
      get: {
        parameters: {
          query?: {
            since?: string;
          };
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * The last time that the person took a step forward, or else the last decision in a step that they hold.
                 */
                since: {
                  seq: number;
                  at: string;
                  step?: string;
                  action?: string;
                  actor?: string;
                } | null;
                fields: {
                  field: string;
                  before?: unknown;
                  after?: unknown;
                }[];
                added: {
                  id: string;
                  name: string;
                  size: number;
                  sha256: string;
                  by: string;
                }[];
                removed: {
                  id: string;
                  name: string;
                  size: number;
                  sha256: string;
                  by: string;
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/consequences': {
      /**
       * What an edit, or someone leaving, would bring about. It changes nothing
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json':
              | {
                  task: string;
                  /**
                   * Default: the step's forward action.
                   */
                  action?: string;
                  data: {
                    [k: string]: unknown;
                  };
                }
              | {
                  correction: {
                    [k: string]: unknown;
                  };
                }
              | {
                  removeFile: string;
                }
              | {
                  role: string;
                  leaver: string;
                };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * Those whose decisions would no longer count, in the case's order. At most 20 people a step.
                 */
                askedAgain: {
                  step: string;
                  title: string;
                  people: string[];
                }[];
                /**
                 * A condition that the case has passed would send it another way.
                 */
                rerouted: boolean;
                /**
                 * The titles of the steps that too few people could then decide.
                 */
                vacant: string[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/comments': {
      /**
       * A case's comments, those on decisions included, oldest first
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  seq: number;
                  at: string;
                  actor?: string;
                  step?: string;
                  action?: string;
                  comment?: string;
                }[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Comment on a case
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              comment: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/dossier': {
      /**
       * Export an instance as a zip that `leafcutter verify` checks
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/octet-stream': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/dossier-keys': {
      /**
       * Get the public keys of dossiers, as a PEM file
       */
      get: {
        responses: {
          200: {
            content: {
              'application/octet-stream': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/withdraw': {
      /**
       * End a case, as its initiator
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              comment?: string;
            } | null;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/participants': {
      /**
       * Add someone to a role, for this case alone
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * A role, or `step:NAME` for a step that has none.
               */
              role: string;
              user: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/correct': {
      /**
       * Fill in what a failed condition reads, as an administrator
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              data: {
                [k: string]: unknown;
              };
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/participants/{role}/{user}': {
      /**
       * Leave a role, for this case alone
       */
      delete: {
        parameters: {
          path: {
            id: string;
            role: string;
            user: string;
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/users/{id}/hand-over': {
      /**
       * Give all of a person's cases, tasks, roles and reports to a successor
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              to: string;
              deactivate?: boolean;
              /**
               * True gives the same answer, and changes nothing.
               */
              dryRun?: boolean;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                dryRun: boolean;
                cases: string[];
                tasks: string[];
                roles: string[];
                reports: string[];
                /**
                 * Those whose substitute the person was.
                 */
                covered: string[];
                /**
                 * The cases that are left with too few people for a step, where they are or on their way forward.
                 */
                stranded: {
                  id: string;
                  title: string;
                  step: string;
                  stepTitle: string;
                }[];
                refused: {
                  id: string;
                  reason: string;
                  /**
                   * What a problem document would add, such as a stable `reason`.
                   */
                  cause: {
                    [k: string]: unknown;
                  };
                }[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/attachments': {
      /**
       * Add a file, sent as application/octet-stream
       */
      post: {
        parameters: {
          query: {
            name: string;
          };
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/octet-stream': string;
          };
        };
        responses: {
          201: {
            content: {
              'application/json': {
                id: string;
                name: string;
                size: number;
                sha256: string;
                by: string;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * List a case's files
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: {
                  id: string;
                  name: string;
                  size: number;
                  sha256: string;
                  by: string;
                }[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/flows/{name}/start': {
      /**
       * Start a case together with its files
       */
      post: {
        parameters: {
          path: {
            name: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              data?: {
                [k: string]: unknown;
              };
              /**
               * @maxItems 50
               */
              attachments?: {
                name: string;
                base64: string;
              }[];
            };
          };
        };
        responses: {
          201: {
            content: {
              'application/json': Instance;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/attachments/{attachment}': {
      /**
       * Download a file
       */
      get: {
        parameters: {
          path: {
            id: string;
            attachment: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/octet-stream': string;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Take a file off a case. It stays on record
       */
      delete: {
        parameters: {
          path: {
            id: string;
            attachment: string;
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments/{name}/grants': {
      /**
       * Who may call a deployment's endpoints
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Grants;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Set who may call a deployment's endpoints
       */
      put: {
        parameters: {
          path: {
            name: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': GrantsInput;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Grants;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/task-manager/grants': {
      /**
       * Who may call createTask from outside
       */
      get: {
        responses: {
          200: {
            content: {
              'application/json': Grants;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Set who may call createTask from outside
       */
      put: {
        parameters: {
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': GrantsInput;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Grants;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments/{name}/settings': {
      /**
       * A deployment's endpoints and partners, as they are now set
       */
      get: {
        parameters: {
          path: {
            name: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                endpoints: Endpoint[];
                partners: Partner[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments/{name}/endpoints/{service}/{port}': {
      /**
       * Read an endpoint's settings
       */
      get: {
        parameters: {
          path: {
            name: string;
            service: string;
            port: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Endpoint;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Replace an endpoint's settings
       */
      put: {
        parameters: {
          path: {
            name: string;
            service: string;
            port: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * Anyone may call it, with no credentials.
               */
              public?: boolean;
              /**
               * Where it is served, besides its standard path.
               */
              path?: string;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Endpoint;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/deployments/{name}/partners/{service}/{port}': {
      /**
       * Read a partner's settings
       */
      get: {
        parameters: {
          path: {
            name: string;
            service: string;
            port: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Partner;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * Replace a partner's settings
       */
      put: {
        parameters: {
          path: {
            name: string;
            service: string;
            port: string;
          };
          header?: {
            'if-match'?: string;
            'if-none-match'?: '*';
          };
        };
        requestBody: {
          content: {
            'application/json': {
              address?: string;
              /**
               * Never shown again.
               */
              credentials?:
                | {
                    username: string;
                    password: string;
                    /**
                     * Basic by default. The others are WS-Security's UsernameToken.
                     */
                    scheme?: 'basic' | 'passwordText' | 'passwordDigest';
                  }
                | {
                    token: string;
                  };
              /**
               * In PEM.
               */
              tls?: {
                /**
                 * A client certificate, followed by any intermediate ones.
                 */
                certificate?: string;
                /**
                 * Its private key, which is never shown again.
                 */
                key?: string;
                passphrase?: string;
                /**
                 * Trusted for the partner's own certificate, in place of the public authorities.
                 */
                authority?: string;
              };
              /**
               * Sends WS-Security's Timestamp.
               */
              timestamp?: boolean;
              /**
               * Sends the headers of WS-Addressing 1.0.
               */
              addressing?: boolean;
              /**
               * Sends MTOM.
               */
              mtom?: boolean;
              /**
               * For each attempt.
               */
              timeoutMs?: number;
              retries?: number;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Partner;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/instances/{id}/activities': {
      /**
       * An instance's activity tree and variables
       */
      get: {
        parameters: {
          path: {
            id: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                tree: Activity;
                variables: {
                  [k: string]: string;
                };
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/placements': {
      /**
       * Place tasks on nodes
       */
      post: {
        requestBody: {
          content: {
            'application/json': PlacementProblemInput;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Placement;
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/workers/{id}': {
      /**
       * Register a worker, report its load and renew its jobs' leases
       */
      put: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              host: string;
              /**
               * @minItems 1
               * @maxItems 100
               */
              types: string[];
              /**
               * How many jobs it runs at once. 0 as it stops.
               */
              slots?: number;
              leaseMs?: number;
              load?: {
                /**
                 * The cores that it may use. A quota can make it a fraction.
                 */
                cores: number;
                /**
                 * The share of each resource that is free.
                 */
                free: {
                  cpu: number;
                  memory: number;
                  disk: number;
                  network: number;
                };
              };
              /**
               * No job ran while the load was measured.
               */
              idle?: boolean;
              /**
               * @maxItems 64
               */
              leases?: {
                job: string;
                lease: string;
              }[];
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                /**
                 * The leases that no longer hold.
                 */
                lost: string[];
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/workers/{id}/claim': {
      /**
       * Wait for one job, and lease it
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * @minItems 1
               * @maxItems 100
               */
              types: string[];
              waitMs?: number;
            };
          };
        };
        responses: {
          200: {
            content: {
              'application/json': Grant;
            };
          };
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/jobs/{id}/complete': {
      /**
       * Give a job's result. One that the case refuses counts as a failed attempt
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              worker: string;
              lease: string;
              action?: string;
              data?: {
                [k: string]: unknown;
              };
              /**
               * A BPMN error, which the process may catch.
               */
              error?: {
                code: string;
                message?: string;
              };
            };
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/jobs/{id}/fail': {
      /**
       * Say that an attempt failed
       */
      post: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              worker: string;
              lease: string;
              message: string;
              /**
               * False makes it an incident at once.
               */
              retry?: boolean;
            };
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/workers': {
      /**
       * List workers with their load, jobs and learnt times
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Worker[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/jobs': {
      /**
       * List unfinished jobs
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
            type?: string;
            state?: 'waiting' | 'running' | 'answered' | 'failed';
            instance?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: Job[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/nodes/{id}': {
      /**
       * Report a machine's load
       */
      put: {
        parameters: {
          path: {
            id: string;
          };
        };
        requestBody: {
          content: {
            'application/json': {
              /**
               * The cores that it may use. A quota can make it a fraction.
               */
              cores: number;
              /**
               * The share of each resource that is free.
               */
              free: {
                cpu: number;
                memory: number;
                disk: number;
                network: number;
              };
              host: string;
              /**
               * How fast one core is, in proportion to other machines'.
               */
              speed?: number;
              /**
               * The memory that `free.memory` is a share of.
               */
              memoryMb?: number;
              /**
               * The speed of the link that `free.network` is a share of.
               */
              networkMbps?: number;
              /**
               * What each topology's worker processes use on each supervisor, by Storm's ids.
               */
              stormWorkers?: {
                topology: string;
                supervisor: string;
                cores: number;
                memoryMb: number;
                networkMbps?: number;
              }[];
            };
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/nodes': {
      /**
       * List the load that agents last reported
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: NodeLoad[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
    '/api/storm/plans': {
      /**
       * Replace a Storm cluster's plans
       */
      post: {
        requestBody: {
          content: {
            'application/json': {
              cluster: string;
              mode: 'apply' | 'advise';
              topologies: {
                id: string;
                name: string;
                /**
                 * Nothing is worth changing, a gain has yet to last, the plan is due, or there is no plan.
                 */
                state: 'steady' | 'watching' | 'ready' | 'failed';
                /**
                 * What Storm shows as the topology's scheduler status.
                 */
                status: string;
                algorithm: string;
                /**
                 * The share by which the plan lowers the highest load.
                 */
                predictedGain: number;
                /**
                 * How many workers the plan stops.
                 */
                restarts: number;
                supervisors: {
                  id: string;
                  host: string;
                  availableCores: number;
                  /**
                   * How fast its cores are, over the average host's.
                   */
                  speed?: number;
                  current: {
                    workers: number;
                    executors: number;
                    /**
                     * What the topology needs there over what it can have, of its scarcest resource.
                     */
                    load: number;
                  };
                  planned: {
                    workers: number;
                    executors: number;
                    /**
                     * What the topology needs there over what it can have, of its scarcest resource.
                     */
                    load: number;
                  };
                }[];
              }[];
            };
          };
        };
        responses: {
          204: { content?: never };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
      /**
       * List the latest plan for each Storm topology
       */
      get: {
        parameters: {
          query?: {
            limit?: number;
            cursor?: string;
          };
        };
        responses: {
          200: {
            content: {
              'application/json': {
                items: StormPlan[];
                next: string | null;
              };
            };
          };
          default: {
            content: {
              'application/problem+json': Problem;
            };
          };
        };
      };
    };
  };
}
/**
 * Colleagues see only id, name, department and active.
 */
export interface User {
  id: string;
  name: string;
  department?: string;
  active: boolean;
  email?: string;
  manager?: string;
  language?: string;
  admin?: boolean;
  attributes?: {
    [k: string]: string | number | boolean;
  };
  roles?: string[];
  absences?: Absence[];
  /**
   * For If-Match.
   */
  etag?: string;
}
export interface Absence {
  substitute: string;
  from: string;
  until: string;
}
/**
 * An RFC 9457 problem document
 */
export interface Problem {
  type: string;
  title: string;
  status: number;
  detail: string;
  /**
   * A stable name for the cause, on the refusals that people commonly meet.
   */
  reason?: string;
  /**
   * Whom the `reason` is about.
   */
  person?: string;
  /**
   * With the reason `bad-value`, the members that were refused.
   */
  members?: string[];
  diagnostics?: Diagnostic[];
  [k: string]: unknown;
}
export interface Diagnostic {
  severity: 'error' | 'warning';
  code: string;
  message: string;
  file: string;
  line: number;
  column: number;
  step?: string;
  /**
   * In a flow file, the keys and list positions that lead to it.
   */
  path?: string[];
}
export interface Webhook {
  url: string;
  /**
   * @minItems 1
   * @maxItems 100
   */
  events: string[];
  name: string;
  /**
   * When its receiver answered 410. Saving it starts it again.
   */
  stoppedAt?: string;
  /**
   * This server cannot decrypt it, and `url` is only its origin.
   */
  keyIsMissing?: true;
  /**
   * For If-Match.
   */
  etag: string;
}
export interface Undelivered {
  id: string;
  channel: 'mail' | 'chat' | 'webhook' | 'reply';
  /**
   * A person's id, a webhook's name, or a SOAP reply's address.
   */
  to: string;
  /**
   * The kind of mail, the chat service, the event's type, or the operation.
   */
  kind: string;
  title?: string;
  attempts: number;
  error: string;
  nextAttemptAt?: string;
  givenUpAt?: string;
}
export interface SyncReport {
  at: string;
  /**
   * How many the directory has.
   */
  people: number;
  /**
   * People and roles.
   */
  changed: number;
  /**
   * What was left out.
   */
  problems: string[];
  /**
   * Why nothing was changed.
   */
  error?: string;
  /**
   * Set if that is because so many people were not found.
   */
  missing?: number;
}
export interface AbsenceInput {
  substitute: string;
  from: string;
  until: string;
}
export interface ImportPlan {
  people: {
    line: number;
    id: string;
    isNew: boolean;
    fields: {
      name: string;
      email?: string;
      manager?: string;
      department?: string;
      language?: string;
      active?: boolean;
      admin?: boolean;
      attributes?: {
        [k: string]: string | number | boolean;
      };
    };
    changes: {
      field: string;
      from?: string | number | boolean;
      to?: string | number | boolean;
    }[];
  }[];
  roles: {
    name: string;
    members: string[];
    added: string[];
    removed: string[];
  }[];
  problems: {
    line: number;
    message: string;
    reason?: string;
    person?: string;
    subject?: string;
  }[];
  notes: {
    line: number;
    message: string;
    reason: string;
    subject?: string;
  }[];
  /**
   * Such as passwords. Other extra columns are attributes.
   */
  ignoredColumns: string[];
  /**
   * In a preview, those whom it would deactivate while work still depends on them.
   */
  leavers?: {
    id: string;
    tasks: number;
    reports: string[];
    covered: string[];
    roles: string[];
  }[];
}
export interface StepTime {
  process: string;
  step: string;
  /**
   * Tasks that someone completed or failed.
   */
  closed: number;
  /**
   * Tasks that ended with no decision. One that was only reissued is not counted.
   */
  withdrawn: number;
  open: number;
  overdue: number;
  /**
   * From offer to end, of the closed tasks.
   */
  meanMs: number | null;
  /**
   * Of all its tasks, the open ones up to now.
   */
  totalMs: number;
}
export interface Token {
  id: string;
  user: string;
  scope: 'all' | 'read' | 'worker' | 'agent' | 'placement' | 'metrics' | 'scim';
  jobTypes?: string[];
  label?: string;
  /**
   * Someone else who made it, or a credential that it was made with.
   */
  issuedBy?: string;
  createdAt: string;
  expiresAt?: string;
  /**
   * Someone who could have kept it is no longer an active administrator.
   */
  stopped?: true;
}
export interface AccessNotice {
  id: string;
  at: string;
  kind: 'token' | 'link' | 'address';
  issuedBy: string;
}
export interface Role {
  name: string;
  members: string[];
}
export interface Calendar {
  timeZone: string;
  /**
   * @minItems 1
   * @maxItems 12
   */
  hours: {
    from: string;
    to: string;
  }[];
  /**
   * @minItems 1
   * @maxItems 7
   */
  weekdays: ('mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun')[];
  /**
   * @maxItems 5000
   */
  holidays: string[];
  /**
   * @maxItems 5000
   */
  makeUpDays: string[];
  name: string;
  /**
   * For If-Match.
   */
  etag: string;
}
export interface Deployment {
  name: string;
  /**
   * The version on which new instances start.
   */
  current: number | null;
  versions: DeploymentVersion[];
}
export interface DeploymentVersion {
  name: string;
  version: number;
  deployedAt: string;
  deployedBy: string;
  retired: boolean;
  processes: {
    name: string;
    title?: string;
    file: string;
    language: string;
    /**
     * What its language offers beyond running.
     */
    capabilities: ('explain' | 'graph' | 'diagram' | 'outline' | 'caseForm' | 'abilities' | 'migrate' | 'dossier')[];
    startable: boolean;
  }[];
}
export interface DeployedDecision {
  deployment: string;
  version: number;
  file: string;
  id: string;
  name: string;
  kind: 'decision' | 'service';
  isTable: boolean;
  inputs: {
    name: string;
    type: string;
  }[];
}
export interface DecisionTableInput {
  hitPolicy: 'UNIQUE' | 'FIRST' | 'PRIORITY' | 'ANY' | 'COLLECT' | 'RULE ORDER' | 'OUTPUT ORDER';
  aggregation?: 'SUM' | 'MIN' | 'MAX' | 'COUNT';
  /**
   * @maxItems 200
   */
  inputs: {
    /**
     * Its place in the file, from 0. Its id is kept from there.
     */
    origin?: number;
    label: string;
    name: string;
    type: string;
  }[];
  /**
   * @maxItems 200
   */
  outputs: {
    /**
     * Its place in the file, from 0. Its id is kept from there.
     */
    origin?: number;
    label: string;
    name: string;
    type: string;
  }[];
  /**
   * @maxItems 20000
   */
  rules: {
    /**
     * Its place in the file, from 0. Its id is kept from there.
     */
    origin?: number;
    /**
     * @maxItems 200
     */
    inputs: string[];
    /**
     * @maxItems 200
     */
    outputs: string[];
    note: string;
  }[];
}
export interface DecisionTable {
  hitPolicy: 'UNIQUE' | 'FIRST' | 'PRIORITY' | 'ANY' | 'COLLECT' | 'RULE ORDER' | 'OUTPUT ORDER';
  aggregation?: 'SUM' | 'MIN' | 'MAX' | 'COUNT';
  /**
   * @maxItems 200
   */
  inputs: {
    /**
     * Its place in the file, from 0. Its id is kept from there.
     */
    origin?: number;
    label: string;
    name: string;
    type: string;
  }[];
  /**
   * @maxItems 200
   */
  outputs: {
    /**
     * Its place in the file, from 0. Its id is kept from there.
     */
    origin?: number;
    label: string;
    name: string;
    type: string;
  }[];
  /**
   * @maxItems 20000
   */
  rules: {
    /**
     * Its place in the file, from 0. Its id is kept from there.
     */
    origin?: number;
    /**
     * @maxItems 200
     */
    inputs: string[];
    /**
     * @maxItems 200
     */
    outputs: string[];
    note: string;
  }[];
}
export interface Instance {
  id: string;
  deployment: string;
  process: string;
  processTitle: string;
  version: number;
  language: string;
  /**
   * What its language offers beyond running.
   */
  capabilities: ('explain' | 'graph' | 'diagram' | 'outline' | 'caseForm' | 'abilities' | 'migrate' | 'dossier')[];
  title: string;
  status: 'running' | 'suspended' | 'completed' | 'faulted' | 'terminated';
  /**
   * An engine error stopped it until an administrator retries it.
   */
  paused: boolean;
  /**
   * Its state or its process cannot be read, so it shows no data.
   */
  unreadable?: true;
  outcome: string | null;
  /**
   * In the caller's language, where its flow says.
   */
  outcomeTitle?: string;
  /**
   * Its initiator terminated it.
   */
  withdrawn?: true;
  /**
   * It needs an administrator.
   */
  hasIncident?: true;
  initiator: string | null;
  number?: string;
  /**
   * Its business key.
   */
  key?: string;
  /**
   * The instance whose child it is, or whose steps it undoes.
   */
  parent?: string;
  startedAt: string;
  updatedAt: string;
  data: {
    [k: string]: unknown;
  };
  steps: string[];
  tasks: {
    id: string;
    step: string;
    owner: string | null;
    /**
     * Who may claim it, while it has no owner.
     */
    offeredTo?: {
      users: string[];
      roles: string[];
      moreUsers: number;
    };
  }[];
}
export interface HistoryEvent {
  seq: number;
  at: string;
  type: string;
  hash: string;
  step?: string;
  actor?: string;
  /**
   * Someone else who made the actor's credential.
   */
  issuedBy?: string;
  action?: string;
  comment?: string;
  [k: string]: unknown;
}
export interface LookupTable {
  name: string;
  key: string;
  columns: string[];
  rows: {
    [k: string]: string | number | boolean;
  }[];
  /**
   * For If-Match.
   */
  etag: string;
}
/**
 * Its `etag` follows `amount` alone, since cases change the rest.
 */
export interface Balance {
  name: string;
  amount: number;
  held: number;
  spent: number;
  available: number;
  /**
   * For If-Match.
   */
  etag: string;
}
export interface Connection {
  name: string;
  url: string;
  headerNames: string[];
  /**
   * For If-Match.
   */
  etag: string;
}
export interface Task {
  id: string;
  instance: string;
  process: string;
  processTitle: string;
  /**
   * That of its process, such as bpel.
   */
  language: string;
  initiator: string | null;
  step: string;
  title: string;
  subject?: string;
  /**
   * Its case's, if the flow gives one.
   */
  number?: string;
  kind: 'task' | 'notification';
  /**
   * From 0, the highest, to 10.
   */
  priority: number;
  state:
    | 'CREATED'
    | 'READY'
    | 'RESERVED'
    | 'IN_PROGRESS'
    | 'SUSPENDED'
    | 'COMPLETED'
    | 'FAILED'
    | 'ERROR'
    | 'EXITED'
    | 'OBSOLETE';
  owner: string | null;
  actions: string[];
  data: {
    [k: string]: unknown;
  };
  createdAt: string;
  dueAt?: string;
  closedAt?: string;
  /**
   * The task that took its place, after its case changed.
   */
  reissuedAs?: string;
  /**
   * The id that it had before it was first reissued.
   */
  firstId?: string;
  /**
   * The action with which it was completed.
   */
  action?: string;
  /**
   * That action in the caller's language, where its flow says.
   */
  actionTitle?: string;
  /**
   * Its data is its case's form, so it is done on the case's page.
   */
  inCase?: true;
  /**
   * It is the requester's own part, and approves nothing.
   */
  isRequesters?: true;
  output?: unknown;
  /**
   * The data that was saved for its completion.
   */
  saved?: {
    [k: string]: unknown;
  };
  fault?: {
    name: string;
    data?: string;
  };
  suspendedUntil?: string;
}
export interface TaskDetail {
  id: string;
  instance: string;
  process: string;
  processTitle: string;
  /**
   * That of its process, such as bpel.
   */
  language: string;
  initiator: string | null;
  step: string;
  title: string;
  subject?: string;
  /**
   * Its case's, if the flow gives one.
   */
  number?: string;
  kind: 'task' | 'notification';
  /**
   * From 0, the highest, to 10.
   */
  priority: number;
  state:
    | 'CREATED'
    | 'READY'
    | 'RESERVED'
    | 'IN_PROGRESS'
    | 'SUSPENDED'
    | 'COMPLETED'
    | 'FAILED'
    | 'ERROR'
    | 'EXITED'
    | 'OBSOLETE';
  owner: string | null;
  actions: string[];
  data: {
    [k: string]: unknown;
  };
  createdAt: string;
  dueAt?: string;
  closedAt?: string;
  /**
   * The task that took its place, after its case changed.
   */
  reissuedAs?: string;
  /**
   * The id that it had before it was first reissued.
   */
  firstId?: string;
  /**
   * The action with which it was completed.
   */
  action?: string;
  /**
   * That action in the caller's language, where its flow says.
   */
  actionTitle?: string;
  /**
   * Its data is its case's form, so it is done on the case's page.
   */
  inCase?: true;
  /**
   * It is the requester's own part, and approves nothing.
   */
  isRequesters?: true;
  output?: unknown;
  /**
   * The data that was saved for its completion.
   */
  saved?: {
    [k: string]: unknown;
  };
  fault?: {
    name: string;
    data?: string;
  };
  suspendedUntil?: string;
  /**
   * The name of its WS-HumanTask definition, if it has one.
   */
  definition?: string;
  description?: string;
  /**
   * Sanitised.
   */
  descriptionHtml?: string;
  /**
   * Its XML input, as a tree of labelled values.
   */
  details?: unknown[];
  /**
   * The same of its output, or of its fault.
   */
  answer?: unknown[];
  /**
   * What the life cycle allows the caller now.
   */
  operations: (
    | 'activate'
    | 'nominate'
    | 'claim'
    | 'start'
    | 'stop'
    | 'release'
    | 'delegate'
    | 'forward'
    | 'suspend'
    | 'suspendUntil'
    | 'resume'
    | 'complete'
    | 'fail'
    | 'skip'
    | 'cancel'
    | 'remove'
    | 'setPriority'
    | 'setOutput'
    | 'deleteOutput'
    | 'setFault'
    | 'deleteFault'
    | 'addComment'
    | 'updateComment'
    | 'deleteComment'
    | 'addAttachment'
    | 'deleteAttachment'
  )[];
}
export interface Incident {
  id: string;
  instance: string;
  process: string;
  step: string | null;
  at: string;
  code: string;
  message: string;
}
export interface DeadLetter {
  id: string;
  deployment: string;
  process: string;
  channel: string;
  receivedAt: string;
  reason: string;
  payload: unknown;
}
export interface AuditEntry {
  id: string;
  at: string;
  actor: string;
  /**
   * Someone else who issued the actor's credential.
   */
  issuedBy?: string;
  action: string;
  target: string;
  detail: {
    [k: string]: unknown;
  };
}
export interface Flow {
  name: string;
  title: string;
  description?: string;
  /**
   * What its actions and outcomes are called in the caller's language, where the flow says.
   */
  labels?: {
    [k: string]: string;
  };
  deployment: string;
  version: number;
  mayStart: boolean;
  /**
   * What the caller is to it, by their roles.
   */
  standing?: 'owner' | 'reader';
  /**
   * JSON Schema of what the initiator fills in.
   */
  form: {
    [k: string]: unknown;
  };
  /**
   * Zero when it takes no files.
   */
  maxAttachmentBytes: number;
}
export interface FlowDraft {
  name: string;
  revision: number;
  savedAt: string;
  savedBy: string;
}
export interface Grants {
  /**
   * @maxItems 1000
   */
  users: string[];
  /**
   * @maxItems 1000
   */
  roles: string[];
}
export interface GrantsInput {
  /**
   * @maxItems 1000
   */
  users?: string[];
  /**
   * @maxItems 1000
   */
  roles?: string[];
}
export interface Endpoint {
  service: string;
  port: string;
  url: string;
  public: boolean;
  path?: string;
  /**
   * For If-Match.
   */
  etag: string;
}
export interface Partner {
  service: string;
  port: string;
  /**
   * Where calls go, unless the process assigns another address.
   */
  address?: string;
  /**
   * The address that was set in place of the WSDL's.
   */
  override?: string;
  /**
   * Set when calls stay inside the engine.
   */
  deployment?: string;
  credentials?: {
    scheme: 'basic' | 'bearer' | 'passwordText' | 'passwordDigest';
    origin: string;
    /**
     * This server cannot decrypt the secret.
     */
    keyIsMissing?: true;
  };
  tls?: {
    origin: string;
    certificate?: string;
    authority?: string;
    /**
     * This server cannot decrypt the secret.
     */
    keyIsMissing?: true;
  };
  /**
   * Sends WS-Security's Timestamp.
   */
  timestamp?: boolean;
  /**
   * Sends the headers of WS-Addressing 1.0.
   */
  addressing?: boolean;
  /**
   * Sends MTOM.
   */
  mtom?: boolean;
  timeoutMs: number;
  retries: number;
  /**
   * For If-Match.
   */
  etag: string;
}
export interface Activity {
  id: string;
  kind: string;
  name?: string;
  line: number;
  /**
   * What it is to its parent, such as else or compensationHandler.
   */
  role?: string;
  /**
   * The operation, fault or scope that it is about.
   */
  subject?: string;
  /**
   * How many times it is under way now.
   */
  active: number;
  links?: {
    name: string;
    source?: string;
    target?: string;
    condition?: string;
  }[];
  children: Activity[];
}
export interface PlacementProblemInput {
  nodes: {
    id: string;
    speed?: number;
    /**
     * The most tasks that it may take.
     */
    slots?: number;
    /**
     * The most memory that its tasks may need together.
     */
    memory?: number;
    /**
     * The most of each resource that its tasks may need together. It has none of any other.
     */
    resources?: {
      [k: string]: number;
    };
    /**
     * The load that it already carries, in units of time.
     */
    busy?: number;
    /**
     * The share of each resource that is free.
     */
    free?: {
      cpu?: number;
      memory?: number;
      disk?: number;
      network?: number;
    };
  }[];
  tasks: {
    id: string;
    work?: number;
    memory?: number;
    /**
     * What it needs of each named resource.
     */
    resources?: {
      [k: string]: number;
    };
    /**
     * The only nodes that may take it.
     */
    nodes?: string[];
    /**
     * The cost of taking this task off its current node.
     */
    moveCost?: number;
  }[];
  /**
   * One row for each task, one column for each node.
   */
  times?: number[][];
  traffic?: {
    from: string;
    to: string;
    rate?: number;
  }[];
  /**
   * The cost of one unit of rate between two nodes, in units of time.
   */
  trafficCost?: number;
  /**
   * The node that each task runs on now.
   */
  current?: {
    [k: string]: string;
  };
  /**
   * The cost of taking a task off its current node, in units of time.
   */
  moveCost?: number;
  algorithm?: 'auto' | 'paper' | 'standard' | 'greedy' | 'round-robin';
  seed?: number;
  timeMs?: number;
  /**
   * A budget that makes the answer repeatable.
   */
  iterations?: number;
  /**
   * For the algorithms "paper" and "standard".
   */
  colony?: {
    ants?: number;
    alpha?: number;
    beta?: number;
    heuristic?: 'finish-time' | 'task-time';
    deposit?: number;
    evaporation?: number | 'sigmoid';
    sigmoidMiddle?: number;
    sigmoidWidth?: number;
    nodePheromone?: boolean;
    weights?: {
      cpu: number;
      memory: number;
      disk: number;
      network: number;
    };
    loadFactor?: boolean;
  };
}
export interface Placement {
  /**
   * The node of each task.
   */
  assignment: {
    [k: string]: string;
  };
  /**
   * The largest load of a node.
   */
  makespan: number;
  /**
   * The makespan plus the costs of traffic between nodes and of moving.
   */
  cost: number;
  /**
   * No valid placement has a smaller makespan.
   */
  lowerBound: number;
  /**
   * For each node, `busy` plus the times of its tasks.
   */
  loads: {
    [k: string]: number;
  };
  /**
   * The sum of the rates between tasks on different nodes.
   */
  crossingRate: number;
  /**
   * How many tasks leave their current node.
   */
  moved: number;
  /**
   * The score of `current`, if that names every task.
   */
  current?: {
    /**
     * The largest load of a node.
     */
    makespan: number;
    /**
     * The makespan plus the costs of traffic between nodes and of moving.
     */
    cost: number;
    /**
     * Whether it keeps to every hard limit.
     */
    valid: boolean;
  };
  algorithm: 'auto' | 'paper' | 'standard' | 'greedy' | 'round-robin';
  seed: number;
}
export interface Grant {
  job: {
    id: string;
    type: string;
    instance: string;
    process: string;
    step: string;
    initiator?: string;
    number?: string;
    /**
     * The case, now ended, in which it is to undo `step`.
     */
    undoes?: string;
    /**
     * Its instance's business key.
     */
    key?: string;
    headers?: {
      [k: string]: unknown;
    };
    data: {
      [k: string]: unknown;
    };
    actions: string[];
    attempt: number;
    fence: number;
  };
  lease: string;
}
export interface Worker {
  id: string;
  /**
   * Whose token it holds.
   */
  user: string;
  host: string;
  types: string[];
  slots: number;
  online: boolean;
  seenAt: string;
  load: {
    /**
     * The cores that it may use. A quota can make it a fraction.
     */
    cores: number;
    /**
     * The share of each resource that is free.
     */
    free: {
      cpu: number;
      memory: number;
      disk: number;
      network: number;
    };
  } | null;
  jobs: {
    id: string;
    instance: string;
    type: string;
    startedAt: string;
  }[];
  times: {
    type: string;
    /**
     * Jobs finished.
     */
    runs: number;
    /**
     * The learnt time of one, under the present load.
     */
    meanMs: number | null;
    /**
     * Since the last success.
     */
    failures: number;
  }[];
}
export interface Job {
  id: string;
  instance: string;
  process: string;
  step: string;
  type: string;
  /**
   * "answered" holds a result until its paused instance goes on.
   */
  state: 'waiting' | 'running' | 'answered' | 'failed';
  paused: boolean;
  createdAt: string;
  /**
   * When a waiting job may start.
   */
  dueAt?: string;
  startedAt?: string;
  /**
   * Who holds it, or held it last.
   */
  worker: string | null;
  failures: number;
  /**
   * How many failures make it an incident.
   */
  attempts: number;
  lastError: string | null;
}
export interface NodeLoad {
  /**
   * The cores that it may use. A quota can make it a fraction.
   */
  cores: number;
  /**
   * The share of each resource that is free.
   */
  free: {
    cpu: number;
    memory: number;
    disk: number;
    network: number;
  };
  host: string;
  /**
   * How fast one core is, in proportion to other machines'.
   */
  speed?: number;
  /**
   * The memory that `free.memory` is a share of.
   */
  memoryMb?: number;
  /**
   * The speed of the link that `free.network` is a share of.
   */
  networkMbps?: number;
  /**
   * What each topology's worker processes use on each supervisor, by Storm's ids.
   */
  stormWorkers?: {
    topology: string;
    supervisor: string;
    cores: number;
    memoryMb: number;
    networkMbps?: number;
  }[];
  id: string;
  reportedAt: string;
}
export interface StormPlan {
  id: string;
  name: string;
  /**
   * Nothing is worth changing, a gain has yet to last, the plan is due, or there is no plan.
   */
  state: 'steady' | 'watching' | 'ready' | 'failed';
  /**
   * What Storm shows as the topology's scheduler status.
   */
  status: string;
  algorithm: string;
  /**
   * The share by which the plan lowers the highest load.
   */
  predictedGain: number;
  /**
   * How many workers the plan stops.
   */
  restarts: number;
  supervisors: {
    id: string;
    host: string;
    availableCores: number;
    /**
     * How fast its cores are, over the average host's.
     */
    speed?: number;
    current: {
      workers: number;
      executors: number;
      /**
       * What the topology needs there over what it can have, of its scarcest resource.
       */
      load: number;
    };
    planned: {
      workers: number;
      executors: number;
      /**
       * What the topology needs there over what it can have, of its scarcest resource.
       */
      load: number;
    };
  }[];
  cluster: string;
  mode: 'apply' | 'advise';
  reportedAt: string;
}
