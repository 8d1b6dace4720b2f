import type { AddressInfo } from 'node:net';
import { pino } from 'pino';
import type { CoreOptions } from '../services/core.ts';
import { machines } from '../services/languages.ts';
import { loadKeys } from '../services/secrets/keys.ts';
import { Vault } from '../services/secrets/vault.ts';
import { createServices, type Services } from '../services/services.ts';
import type { Settings } from '../services/settings.ts';
import { openDatabase } from '../storage/open.ts';
import { createApp } from './app.ts';

export type Server = {
  url: string;
  services: Services;
  /** Finishes the requests and commits under way, then stops. */
  close(): Promise<void>;
};

export async function startServer(settings: Settings, overrides: Partial<CoreOptions> = {}): Promise<Server> {
  const log = overrides.log ?? pino({ level: settings.logLevel }, process.stderr);
  const database = overrides.database ?? (await openDatabase(settings));
  try {
    const vault = new Vault(loadKeys(settings));
    const services = await createServices({ settings, log, database, machines, vault, ...overrides });
    const app = await createApp(services);
    await services.engine.deployments.warmUp();
    await app.listen({ host: settings.host, port: settings.port });
    const { port } = app.server.address() as AddressInfo;
    const url = `http://${settings.host.includes(':') ? `[${settings.host}]` : settings.host}:${port}`;
    services.engine.baseUrl = settings.publicUrl ?? url;
    services.engine.start();
    const close = async (): Promise<void> => {
      await app.close();
      await services.engine.stop();
      await database.close();
    };
    return { url, services, close };
  } catch (error) {
    await database.close();
    throw error;
  }
}
