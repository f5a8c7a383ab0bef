import { expect, it } from 'vitest';
import { basisOf, staleness } from './staleness';

it('holds an upgrade that moves the tag against the tag that it starts from', () => {
  const planned = basisOf({
    inventory: { path: 'hosts.ini', checksum: 'a', finalChecksum: 'b' },
    kubespray: {
      tag: 'v2.30.0',
      from: { tag: 'v2.29.1' },
      ansibleCore: { from: '2.17', below: '2.18' },
    },
  });
  const on = (tag: string) => staleness(planned, { ...planned, tag }).map(({ code }) => code);
  expect([on('v2.29.1'), on('v2.30.0')]).toEqual([[], ['tag-changed']]);
});
