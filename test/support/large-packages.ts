import { MAX_PACKAGE_FILES, MAX_STEPS } from '../../src/kernel/limits.ts';
import * as shop from '../languages/bpel/run/shop-files.ts';
import * as bpmn from '../languages/bpmn/models.ts';
import * as dmn from '../languages/dmn/models.ts';

type Files = Record<string, string>;

const times = <Item>(count: number, make: (index: number) => Item): Item[] =>
  Array.from({ length: Math.floor(count) }, (_, index) => make(index));

function flow(n: number): [string, string] {
  const step = (at: number): string =>
    `  s${at}:\n    by: { role: requester }\n    forward: { approve: ${at + 1 < MAX_STEPS ? `s${at + 1}` : 'done'} }\n`;
  const head = `flow: f${n}\nform: { type: object, properties: { ref: { type: string } } }\nstart: s0\noutcomes: [done]\nsteps:\n`;
  return [`${n}.flow.yaml`, head + times(MAX_STEPS, step).join('')];
}

function model(n: number, tasks = 300): [string, string] {
  const ids = times(tasks, (at) => `t${at}`);
  return [`${n}.bpmn`, bpmn.model(bpmn.tasks(...ids) + bpmn.flows(`start ${ids.join(' ')} end`), { id: `p${n}` })];
}

function table(n: number, count = 1000): [string, string] {
  const rules = times(count, (at) => [String(at), `"row ${at}"`]);
  return [`${n}.dmn`, dmn.model(dmn.decision(`d${n}`, dmn.table('', ['x:number'], rules)), { namespace: `urn:d${n}` })];
}

function withSchema(elements: number): Files {
  const XSD = 'http://www.w3.org/2001/XMLSchema';
  const fields = '<element name="a" type="string"/><element name="b" type="int"/>';
  const element = (at: number): string =>
    `<element name="e${at}"><complexType><sequence>${fields}</sequence></complexType></element>\n`;
  const imported = `<import importType="${XSD}" namespace="urn:large" location="large.xsd"/>`;
  return {
    'shop.bpel': shop.processXml(shop.say('x')).replace('<import ', `${imported}<import `),
    'shop.wsdl': shop.SHOP_WSDL,
    'large.xsd': `<schema xmlns="${XSD}" targetNamespace="urn:large">${times(elements, element).join('')}</schema>`,
  };
}

const many = (make: (n: number) => [string, string]) => (bytes: number) =>
  Object.fromEntries(times(Math.min(bytes / make(1000)[1].length, MAX_PACKAGE_FILES), (n) => make(n)));

/** Sound packages of about so many bytes. */
export const LARGE_PACKAGES: Record<string, (bytes: number) => Files> = {
  flows: many(flow),
  BPMN: many(model),
  DMN: many(table),
  'BPMN in one file': (bytes) => Object.fromEntries([model(0, bytes / 105)]),
  'DMN in one table': (bytes) => Object.fromEntries([table(0, bytes / 117)]),
  'BPEL in one file': (bytes) => ({
    'shop.bpel': shop.processXml(shop.say('x').repeat(bytes / shop.say('x').length)),
    'shop.wsdl': shop.SHOP_WSDL,
  }),
  'XSD in one file': (bytes) => withSchema(bytes / 141),
};
