import { voidsCommand } from '../../engine/computed.ts';
import { currentVersion, type LoadedProcess, type ProcessRef, type ProcessSummary } from '../../engine/deployments.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Machine } from '../../kernel/machine.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { Flow } from '../../languages/approval/flow.ts';
import { approvalMachine } from '../../languages/approval/machine.ts';
import { dmnMachine } from '../../languages/dmn/machine.ts';
import type { Neighbours } from './trial.ts';

export type DeployedFlow = LoadedProcess & { definition: Flow };

/** The flows that can be started now. */
export async function currentFlows(engine: Engine): Promise<DeployedFlow[]> {
  return (await currentProcesses(engine)).filter(isFlow);
}

export function definitionsOf<Definition>(
  processes: LoadedProcess[],
  machine: Machine<Definition>,
): Map<string, Definition> {
  const own = processes.filter((process) => process.machine === machine);
  return new Map(own.map(({ process, definition }) => [process, definition as Definition]));
}

export async function currentProcesses(engine: Engine): Promise<LoadedProcess[]> {
  const loaded: LoadedProcess[] = [];
  for (const ref of engine.deployments.startable().values()) loaded.push(await engine.processOf(engine.database, ref));
  return loaded;
}

/** Everything that people can start now, in any language, with its title. */
export function startableProcesses({ deployments }: Engine): (ProcessSummary & { deployment: string })[] {
  return [...deployments.collection.values()].flatMap((deployment) =>
    (currentVersion(deployment)?.processes ?? [])
      .filter(({ startable }) => startable)
      .map((process) => ({ ...process, deployment: deployment.name })),
  );
}

/** The current version, unless another is named. */
export async function loadFlow(
  { deployments, database }: Engine,
  name: string,
  version?: number,
): Promise<DeployedFlow> {
  const current = deployments.startable().get(name);
  const holder = [...deployments.collection.values()].find(({ versions }) =>
    versions[(version ?? 0) - 1]?.processes.some((process) => process.name === name && process.startable),
  );
  const deployment = current?.deployment ?? holder?.name;
  const wanted = version ?? current?.version;
  const loaded =
    deployment !== undefined &&
    wanted !== undefined &&
    (await deployments.load(database, { deployment, version: wanted, process: name }));
  if (!loaded || !isFlow(loaded)) throw noSuchFlow(name);
  return loaded;
}

export async function flowSource({ deployments, database }: Engine, ref: ProcessRef): Promise<string> {
  const { file } = (await deployments.load(database, ref)).definition as Flow;
  return (await deployments.files(database, ref.deployment, ref.version))[file] ?? '';
}

export async function neighboursIn(engine: Engine, deployment = ''): Promise<Neighbours> {
  const { deployments, database } = engine;
  const version = currentVersion(deployments.collection.get(deployment))?.version;
  const packaged =
    version === undefined ? [] : await deployments.processes(database, deployment, version).catch(noneIfBroken);
  return {
    peers: definitionsOf(await currentProcesses(engine), approvalMachine),
    decisions: [...definitionsOf(packaged, dmnMachine).values()][0],
  };
}

/** The designer is where a package that no longer compiles is mended. */
function noneIfBroken(error: unknown): LoadedProcess[] {
  if (voidsCommand(error)) throw error;
  return [];
}

export function noSuchFlow(name: string): Refusal {
  return new Refusal('not-found', `There is no flow "${name}" that you may see.`);
}

function isFlow(process: LoadedProcess): process is DeployedFlow {
  return process.machine.language === approvalMachine.language;
}
