import { expect, test } from 'vitest';
import { childrenOf } from '../../../../src/languages/shared/xml/dom.ts';
import { parseXml } from '../../../../src/languages/shared/xml/parse.ts';
import { parseSource, placeOf } from '../../../../src/languages/shared/xml/source.ts';

test('a long document reads the same wherever its pieces end', () => {
  const line = '<b c="😀">😀&amp;<![CDATA[]]]]></b>\r\n';
  for (let shift = 0; shift < line.length; shift++) {
    const text = `<a>${' '.repeat(8000 + shift)}\r\n${line.repeat(10)}</a>`;
    expect(parseXml(text).textContent?.trimStart()).toBe('😀&]]\n'.repeat(10));
    const found = childrenOf(parseSource('a.xml', text).root);
    expect(found.map((element) => element.getAttribute('c'))).toEqual(Array(10).fill('😀'));
    expect(found.map(placeOf)).toEqual(found.map((_, at) => ({ file: 'a.xml', line: at + 2, column: 1 })));
  }
});
