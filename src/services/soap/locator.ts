import { unescape as unescapePath } from 'node:querystring';
import type { Collection } from '../../engine/collection.ts';
import { currentVersion } from '../../engine/deployments.ts';
import type { Engine } from '../../engine/engine.ts';
import { groupBy } from '../../kernel/group.ts';
import { type Invoked, portKeyOf } from '../../languages/shared/soap/bindings.ts';
import type { QName } from '../../languages/shared/xml/names.ts';
import { bindingsIn } from './ports.ts';
import type { PortName, SoapSettings } from './settings.ts';

/** A port that some version of a deployment provides. `address` is the one in its own WSDL. */
type Offer = PortName & { service: QName; portType: QName; address?: string };

/** Says whether a partner is a process of this engine, and which. */
export class Locator {
  readonly #engine: Engine;
  readonly #settings: SoapSettings;
  readonly #byPortType: () => ReadonlyMap<QName, Offer[]>;

  constructor(engine: Engine, settings: SoapSettings) {
    // Kept beside the deployments, so that looking for a partner does not have to compile them all.
    const collection: Collection<Offer[]> = engine.catalog.collection('soap-offers');
    this.#engine = engine;
    this.#settings = settings;
    this.#byPortType = collection.derive(() => groupBy([...collection.values()].flat(), ({ portType }) => portType));
    engine.deployments.onAdd.push((work, deployment, _version, { processes }) => {
      const added = processes
        .flatMap((process) => bindingsIn(process)?.provides ?? [])
        .map(({ port }): Offer => {
          const { service, address, wire } = port;
          return { deployment, port: portKeyOf(port), service, portType: wire.portType, address };
        });
      const offers = new Map(
        [...(collection.get(deployment) ?? []), ...added].map((one) => [JSON.stringify(one), one]),
      );
      if (added.length > 0) collection.set(work, deployment, [...offers.values()]);
    });
  }

  /** The endpoint that a path on this engine stands for. It may not exist. */
  atPath(path: string): PortName | undefined {
    const custom = this.#settings.customPaths().get(path.replace(/\/$/, ''));
    const [, deployment, port] = /^\/soap\/([^/]+)\/([^/]+\/[^/]+)$/.exec(path) ?? [];
    if (custom || !deployment || !port) return custom;
    return { deployment: unescapePath(deployment), port: unescapePath(port) };
  }

  /** The endpoint of this engine that an address names, given as a URL or as a path alone. */
  atOwnAddress(address: string): PortName | undefined {
    const { baseUrl } = this.#engine;
    return this.atPath(address.startsWith(`${baseUrl}/`) ? address.slice(baseUrl.length) : address);
  }

  /** The endpoint that provides the very service and port that a link is bound to, whatever its address. */
  providerOf(caller: string, { wire, port }: Invoked): PortName | undefined {
    const isIt = (offer: Offer): boolean => offer.service === port?.service && offer.port === portKeyOf(port);
    return this.#choose(caller, wire.portType, isIt, port?.address);
  }

  /** The endpoint whose own WSDL gives this address. */
  claimantOf(caller: string, { wire }: Invoked, address: string): PortName | undefined {
    return this.#choose(caller, wire.portType, (offer) => offer.address === address, address);
  }

  /** Among copies, the first to be deployed keeps its callers: deploying another never takes calls over by itself. */
  #choose(caller: string, portType: QName, fits: (offer: Offer) => boolean, address?: string): PortName | undefined {
    const ranked = (this.#byPortType().get(portType) ?? []).filter(fits).map((offer) => {
      const deployment = this.#engine.deployments.collection.get(offer.deployment);
      const demerits = [offer.deployment !== caller, !currentVersion(deployment), offer.address !== address];
      return { offer, rank: Number(demerits.map(Number).join('')), since: deployment?.versions[0]?.deployedAt ?? 0 };
    });
    return ranked.sort((a, b) => a.rank - b.rank || a.since - b.since)[0]?.offer;
  }
}
