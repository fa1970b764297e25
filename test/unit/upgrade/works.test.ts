import { expect, test } from '@jest/globals';
import { manifestWorkType } from '../../../engines/upgrade/index.ts';
import { readingWorksOnce } from '../../../engines/upgrade/works/read.ts';

test('a turn reads each work once, and the next turn reads it again', async () => {
  let reads = 0;
  const hub = { get: async () => ++reads };
  const read = (reader, name) => reader.get(manifestWorkType, { name, namespace: 'shop' });
  const turn = readingWorksOnce(hub);
  expect([await read(turn, 'act'), await read(turn, 'watch'), await read(turn, 'act')]).toEqual([1, 2, 1]);
  expect(await read(readingWorksOnce(hub), 'act')).toBe(3);
});
