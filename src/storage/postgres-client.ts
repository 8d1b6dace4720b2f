import pg from 'pg';

export type ClientConfig = pg.ClientConfig & { requiresChannelBinding?: boolean };

/**
 * The driver uses channel binding only if the server offers it, which a server in the middle would not. This client can
 * insist, as libpq does, before any password is sent.
 */
export class Client extends pg.Client {
  constructor(config: ClientConfig) {
    super(config);
    if (!config.requiresChannelBinding) return;
    const { connection } = this;
    let isBound = false;
    const refuse = (): void => {
      connection.emit(
        'error',
        new Error('It signs in without channel binding, which channel_binding=require forbids.'),
      );
      connection.stream.destroy();
    };
    connection
      .on('authenticationCleartextPassword', refuse)
      .on('authenticationMD5Password', refuse)
      .on('authenticationSASL', ({ mechanisms }) => mechanisms.includes('SCRAM-SHA-256-PLUS') || refuse())
      // The driver ends the connection itself if this last message does not prove the server.
      .on('authenticationSASLFinal', () => (isBound = true))
      .on('readyForQuery', () => isBound || refuse());
  }
}
