import { expect, test } from 'vitest';
import { compilePackage } from '../../../src/kernel/compile.ts';
import { sourceOf } from '../../../src/kernel/diagnostic.ts';
import { MAX_FORM_FIELDS } from '../../../src/kernel/limits.ts';
import { machines } from '../../../src/services/languages.ts';
import { activity, CALLBACK_INTERFACE, from, note, people, processFile, task, taskFile, wsdl } from './support.ts';

const TO_ANN = people({ potentialOwners: from('ann') });
const alone = (content, face = CALLBACK_INTERFACE) => taskFile(`<htd:tasks>${task(content, face)}</htd:tasks>`);
const deadline = (content) =>
  `<htd:deadlines><htd:startDeadline name="d">${content}</htd:startDeadline></htd:deadlines>`;
const config = (name, service) => ({
  ...alone(TO_ANN),
  'htconfig.xml': `<config xmlns:g="urn:grants">\n<task name="${name}"><publish><service name="${service}" port="Port"/></publish></task></config>`,
});

/** Each finding with the text of the line that it points at. */
function findings(files) {
  return compilePackage(machines, sourceOf(files)).diagnostics.map(({ severity, message, file, line, column }) => ({
    severity,
    message,
    at: files[file].split('\n')[line - 1].slice(column - 1),
  }));
}

test('sound definitions have no findings', () => {
  for (const files of [alone(TO_ANN), config('g:Review', 'g:Panel'), processFile(activity(task(TO_ANN)))])
    expect(findings(files)).toEqual([]);
});

test.each([
  [alone(people({ excludedOwner: from('eve') })), '<htd:excludedOwner>', 'Did you mean "excludedOwners"?'],
  [
    alone('<htd:peopleAssignments><excludedOwners/></htd:peopleAssignments>'),
    '<excludedOwners',
    'must be in the namespace',
  ],
  [
    alone(people({ potentialOwners: '<htd:from logicalPeopleGroup="jury"/>' })),
    '<htd:from',
    'no logical people group "jury"',
  ],
  [alone(people({ potentialOwners: '<htd:from/>' })), '<htd:from', 'exactly one of'],
  [
    alone(people({ excludedOwners: '<htd:from>/g:application/g:applicant</htd:from>' })),
    '<htd:from',
    'nowhere to start',
  ],
  [alone('', '<htd:interface portType="g:Panel" operation="asses"/>'), '<htd:interface', 'Did you mean "assess"?'],
  [alone('<htd:priority>htd:getInput("request")</htd:priority>'), '<htd:priority', 'no part "request"'],
  [alone('<htd:priority>htd:getImput("application")</htd:priority>'), '<htd:priority', 'Did you mean "getInput"?'],
  [alone('<htd:priority>1 +</htd:priority>'), '<htd:priority', 'is no XPath 1.0'],
  [alone('<htd:delegation potentialDelegatees="other"/>'), '<htd:delegation', 'A <from> goes with'],
  [
    alone('<htd:presentationElements><htd:subject>{$who}</htd:subject></htd:presentationElements>'),
    '<htd:subject',
    'parameter "who"',
  ],
  [alone(deadline('')), '<htd:startDeadline', 'either <for> or <until>'],
  [
    alone(
      deadline(
        `<htd:for>'P1D'</htd:for><htd:escalation name="e"><htd:localNotification reference="g:No"/></htd:escalation>`,
      ),
    ),
    '<htd:localNotification',
    'no notification "g:No"',
  ],
  [alone('<htd:composition/>'), '<htd:composition', 'not supported'],
  [
    { ...alone(TO_ANN), 'grants.wsdl': wsdl.replace('type="g:score"', 'type="g:mark"') },
    '<htd:interface',
    'a schema is broken',
  ],
  [config('g:Revue', 'g:Panel'), '<task', 'has no task "g:Revue"'],
  [config('g:Review', 'g:Office'), '<service', 'has the port type'],
  [processFile(activity(task(TO_ANN)) + note(`b4p:getActualOwner('reveiw')`)), '<from', 'Did you mean "review"?'],
  [
    processFile(activity(task(people({ excludedOwners: '<htd:from>$nobody</htd:from>' })))),
    '<htd:from',
    '$nobody is neither',
  ],
  [processFile(activity('<b4p:localTask reference="g:Review"/>')), '<b4p:localTask', 'no task "g:Review"'],
  [
    processFile(activity(task(TO_ANN)).replace('"assessment"', '"note"')),
    '<b4p:peopleActivity',
    'must have the message type',
  ],
  [processFile(activity('')), '<b4p:peopleActivity', 'exactly one of'],
])('mistake %# is an error at its place', (files, start, cause) => {
  const error = findings(files).find(({ severity }) => severity === 'error');
  expect([error?.at.slice(0, start.length), error?.message]).toEqual([start, expect.stringContaining(cause)]);
});

test('a name or duration without quotes is a literal, with a warning', () => {
  const files = alone(people({ potentialOwners: '<htd:from>ann</htd:from>' }) + deadline('<htd:for> PT5M </htd:for>'));
  expect(findings(files)).toMatchObject(
    ['ann', 'PT5M'].map((text) => ({ severity: 'warning', message: expect.stringContaining(`'${text}'`) })),
  );
});

const changed = (files, tag, attribute) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replace(tag, `$& ${attribute} `)]));

test.each([
  ['renderings', alone(`${TO_ANN}<htd:renderings/>`)],
  ['actualOwnerRequired', changed(alone(TO_ANN), '<htd:task ', 'actualOwnerRequired="no"')],
  ['shareComments', changed(processFile(activity(task(TO_ANN))), /<\w*:?process\s/, 'b4p:shareComments="true"')],
])('%s has no effect, and a warning says so', (name, files) => {
  expect(findings(files)).toMatchObject([{ severity: 'warning', message: expect.stringContaining(name) }]);
});

test('a message with more fields than a form holds gets a warning where it is used', () => {
  const last = '<xsd:element name="applicant" type="xsd:string"/>';
  const withFields = (count) => {
    // The application has a sequence and three elements already.
    const extras = Array.from({ length: count - 4 }, (_, n) => `<xsd:element name="extra${n}" type="xsd:string"/>`);
    return findings({ ...alone(TO_ANN), 'grants.wsdl': wsdl.replace(last, last + extras.join('')) });
  };
  expect(withFields(MAX_FORM_FIELDS)).toEqual([]);
  expect(withFields(MAX_FORM_FIELDS + 1)).toMatchObject([
    {
      severity: 'warning',
      message: expect.stringContaining(`Application has more than ${MAX_FORM_FIELDS} fields`),
      at: expect.stringMatching(/^<htd:interface/),
    },
  ]);
});
