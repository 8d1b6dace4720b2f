import { createPublicKey, sign } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { strToU8, type ZipOptions, zipSync } from 'fflate';
import type { Caller } from '../../kernel/directory.ts';
import { isJsonObject } from '../../kernel/json.ts';
import { LARGE_VALUE_CHARACTERS } from '../../kernel/limits.ts';
import type { Core } from '../core.ts';
import { shared } from '../threads/shared-bytes.ts';
import { readStoredFile } from './attachments.ts';
import { wholeHistory } from './case.ts';
import { readFor } from './describe.ts';
import { attachmentPath, flowPath, MANIFEST, type Manifest, pemOf, SIGNATURE, SIGNER } from './dossier-format.ts';
import { flowSource } from './flows.ts';
import { signingKey } from './signing-keys.ts';

/** A zip of an instance's history, with each version of a flow and every file that this history names. */
export async function exportDossier(core: Core, id: string, viewer: Caller): Promise<Uint8Array> {
  const { engine, threads } = core;
  const { instance, machine, definition, state } = await readFor(engine, id, viewer, 'dossier');
  const data = machine.dossier(definition, state, viewer);
  const { process, version, status, outcome } = instance.row;
  const history = await wholeHistory(engine, { instance });
  const manifest: Manifest = {
    format: 1,
    instance: id,
    process,
    version,
    status,
    outcome,
    data,
    hash: instance.meta.hash,
    history,
  };
  const [signed, key] = [strToU8(JSON.stringify(manifest, null, 2)), await signingKey(core)];
  const files: Record<string, Uint8Array | [Uint8Array, ZipOptions]> = {
    [MANIFEST]: signed,
    [SIGNATURE]: sign(null, signed, key),
    [SIGNER]: strToU8(pemOf(createPublicKey(key))),
  };

  // A migration records where the case came from, so each earlier event's deployment is found by going backwards.
  let deployment = instance.row.deployment;
  for (const { type, flowHash, flowType, version, fromDeployment, attachment } of history.toReversed()) {
    if (typeof flowHash === 'string') {
      files[flowPath(flowHash, flowType)] = strToU8(
        await flowSource(engine, { deployment, version: Number(version), process }),
      );
    }
    if (typeof fromDeployment === 'string') deployment = fromDeployment;
    if (type === 'attachment.added' && isJsonObject(attachment)) {
      const { content } = await readStoredFile(engine.database, id, String(attachment.id));
      // Most documents are compressed already.
      files[attachmentPath(String(attachment.id))] = [shared(content), { level: 0 }];
      await nextTurn();
    }
  }
  const size = Object.values(files)
    .flat()
    .reduce((sum, file) => sum + (file instanceof Uint8Array ? file.length : 0), 0);
  return size > LARGE_VALUE_CHARACTERS ? threads.run('zip', files) : zipSync(files);
}
