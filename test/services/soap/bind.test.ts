import { expect, test } from 'vitest';
import { sourceOf } from '../../../src/kernel/diagnostic.ts';
import { withoutPause } from '../../../src/kernel/steps.ts';
import { bindPackage } from '../../../src/languages/bpel/bind/index.ts';
import { loadProcess } from '../../../src/languages/bpel/load.ts';
import { partnerKeyOf, portKeyOf } from '../../../src/languages/shared/soap/bindings.ts';
import { PackageFiles } from '../../../src/languages/shared/wsdl/files.ts';
import { edited, type Files, relayTo, shop } from './support.ts';

function bind(files: Files) {
  const parsed = new PackageFiles(sourceOf(files));
  const paths = Object.keys(files).filter((path) => path.endsWith('.bpel'));
  const processes = paths.map((path) => loadProcess(parsed, path).process!);
  const { bindings, diagnostics } = withoutPause(bindPackage(parsed, processes));
  const all = [...bindings.values()];
  return {
    provides: all.flatMap(({ provides }) => provides.map(({ port }) => portKeyOf(port))),
    invokes: all.flatMap(({ invokes }) => invokes.map(partnerKeyOf)),
    findings: diagnostics.map(({ severity, file, line, message }) => `${severity} ${file}:${line} ${message}`),
  };
}

const twoServices = edited(
  shop,
  /<service name="ShopService">(.*)<\/service>/gs,
  '$&<service name="Outlet">$1</service>',
);
const described = (content: string, files = twoServices) => ({
  ...files,
  'deploy.xml': `<deploy xmlns="http://www.apache.org/ode/schemas/dd/2007/03" xmlns:p="urn:test:shop:process" xmlns:w="urn:test:shop:service">
    <process name="p:Shop">
    ${content}</process></deploy>`,
});
const provide = (link = 'customer', service = 'w:Outlet', port = 'ShopPort') =>
  `<provide partnerLink="${link}"><service name="${service}" port="${port}"/></provide>`;

test('without deploy.xml a link binds to the one port of its port type', () => {
  expect(bind(relayTo('x'))).toEqual({
    provides: ['RelayService/RelayPort'],
    invokes: ['ShopService/ShopPort'],
    findings: [],
  });
  expect(bind(twoServices).findings).toEqual([expect.stringMatching(/^error shop.bpel:4 .*several ports.*Outlet/)]);
});

test('deploy.xml chooses among ports, however it was saved', () => {
  const files = described(provide());
  const saved = { ...twoServices, 'Deploy.XML': `\uFEFF${files['deploy.xml'].replaceAll('\n', '\r\n')}` };
  for (const each of [files, saved])
    expect(bind(each)).toEqual({ provides: ['Outlet/ShopPort'], invokes: [], findings: [] });
});

test.each([
  [provide('custmer'), /^error deploy.xml:3 .*Did you mean "customer"/],
  [provide('customer', 'w:Outlets'), /^error deploy.xml:3 No WSDL .*Outlets. There are: .*ShopService/],
  [provide('customer', 'x:Outlet'), /^error deploy.xml:3 .*prefix is declared/],
  [provide('customer', 'w:ShopService', 'Port'), /^error deploy.xml:3 .*no port "Port"/],
  ['<active>no</active>', /^error deploy.xml:3 <active> must be true or false/],
  ['<in-memory>true</in-memory>', /^warning deploy.xml:3 <in-memory> .* no effect/],
  ['<provides/>', /^warning deploy.xml:3 <provides> .*Did you mean "provide"/],
  ['</process><process name="p:Other">', /^error deploy.xml:3 The package has no process/],
  ['<oops>', /^error deploy.xml:3 .*not well-formed/],
])('finds fault with %s', (content, finding) => {
  expect(bind(described(content, shop)).findings).toContainEqual(expect.stringMatching(finding));
});

test('a process that is not active gets no endpoint', () => {
  expect(bind(described(`<active>false</active>${provide()}`)).provides).toEqual([]);
});

test('two processes cannot take the same operation at one port', () => {
  const twin = shop['shop.bpel']!.replace('process name="Shop"', 'process name="Twin"');
  expect(bind({ ...shop, 'twin.bpel': twin }).findings).toContainEqual(
    expect.stringContaining('also receives "quote"'),
  );
});

test('an encoded binding is refused by name', () => {
  expect(bind(edited(shop, 'use="literal" namespace', 'use="encoded" namespace')).findings).toEqual([
    expect.stringMatching(/^error shop.wsdl:11 .*"add" has use="encoded"/),
  ]);
});

test('a partner without a port is left for the process or the operator to address', () => {
  const { 'shop.wsdl': _, ...files } = relayTo('x');
  expect(bind(files)).toMatchObject({ invokes: ['Shop/-'], findings: [expect.stringMatching(/^warning /)] });
});
