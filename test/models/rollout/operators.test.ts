import { expect, test } from '@jest/globals';
import { END, endOf, journey } from '../../unit/upgrade/operators/journey.ts';

test('an upgrade of operators ends the same with status lost at any step', async () => {
  for (let steps = 1, isOver = false; !isOver; steps += 1) {
    const site = await journey();
    for (let step = 0; step < steps; step += 1) isOver = !(await site.step());
    site.loseStatus();
    expect([steps, ...(await endOf(site))]).toEqual([steps, ...END]);
  }
}, 300_000);
