import { expect, test } from 'vitest';
import { expandHostSeries } from './host-series';

test('addresses count up from the first, and other variables are shared', () => {
  const vars = {
    ip: '192.0.2.9',
    ip6: '2001:db8::ff',
    access_ip: '{{ ip }}',
    gateway: '192.0.2.1',
  };
  expect(expandHostSeries('gpu[09:10]', vars)).toEqual([
    { host: 'gpu09', vars },
    { host: 'gpu10', vars: { ...vars, ip: '192.0.2.10', ip6: '2001:db8::100' } },
  ]);
});

test('a name cannot count up, though one host may have it', () => {
  const vars = { ansible_host: 'gpu.example.com' };
  expect(() => expandHostSeries('gpu[1:2]', vars)).toThrow('cannot count up');
  expect(expandHostSeries('gpu1', vars)).toEqual([{ host: 'gpu1', vars }]);
});

test('a range that runs backwards is refused', () => {
  expect(() => expandHostSeries('gpu[2:1]', {})).toThrow('ends before it begins');
});
