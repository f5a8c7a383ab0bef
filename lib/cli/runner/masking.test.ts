import { expect, test } from 'vitest';
import { sourceFrom } from '@/test/inventory';
import { Masking } from './masking';

test("the inventory's secrets and the passwords given are hidden, but no word of the plan", () => {
  const masking = new Masking('{"title":"Add blue-rack"}');
  const hosts = 'w1 db_password={{word}} word=Zq7hunter2 a_token=blue-rack\n';
  masking.learnFrom(sourceFrom({ hosts }));
  masking.learn(['typed-4-sudo\n']);
  expect(masking.text('Zq7hunter2 and typed-4-sudo\nin blue-rack')).toBe(
    '******** and ********\nin blue-rack',
  );
});
