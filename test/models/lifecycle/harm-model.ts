import { mergeLayers } from '../../../engines/json/merge.ts';
import { seeded } from '../../support/seeded.ts';
import { HarmWorld } from './harm-world.ts';
import { Editor, fieldsOf, loadBlocks } from './random-edits.ts';

const MINUTE_MS = 60_000;

/** One random edit of one built cluster. It returns the property that broke, if one did. */
async function play(world: HarmWorld, edit: object[], isReverted: boolean, seen: Set<string>) {
  if ((await world.settle()) !== 'Provisioned' || world.suffered.size > 0) return 'the cluster is built';
  const built = world.resource.spec;
  const spec = mergeLayers(built, ...edit, { labels: { edited: 'yes' } });
  const foretold = await world.foretell(spec);
  world.declare(spec);
  seen.add(await world.settle());
  await world.settle(29 * MINUTE_MS);
  if (world.suffered.size > 0) return 'no machine is harmed before the brake or the window lets it';

  world.declare({ ...(isReverted ? built : spec), ...(built.upgrade && { upgrade: {} }) });
  let reason;
  // Two days in steps of hours take every schedule through a night.
  for (const minutes of [0, 31, 1, ...(spec.hibernation ? [600, 600, 600, 600, 600] : [])])
    reason = await world.settle(minutes * MINUTE_MS);
  if (isReverted && foretold.some((change) => change !== 'change'))
    return world.suffered.size === 0 && reason === 'Provisioned' ? undefined : 'reverting a held edit is harmless';
  if (isReverted) return undefined;
  for (const severity of world.suffered) seen.add(`${world.variant} ${severity}`);
  if (world.suffered.has('destructive') && !foretold.includes('shrink') && !foretold.includes('destroy'))
    return 'plan foretells what is destructive';
  if (world.suffered.has('disruptive') && !foretold.includes('upgrade')) return 'plan foretells what is disruptive';
  return /DestroyDelayed|WindowClosed/.test(reason) ? 'what has been released is carried out' : undefined;
}

/** Each seed edits the next field of the blocks, and sometimes one of our own. It stops at the first violation. */
export async function explore(blocks: ReturnType<typeof loadBlocks>, runs: number, first = 1) {
  const seen = new Set<string>();
  const fields = fieldsOf(blocks);
  for (let seed = first; seed < first + runs; seed++) {
    const { variant, block, schema, key } = fields[(seed - 1) % fields.length];
    const editor = new Editor(seeded(seed));
    const edit = [editor.ofField(block, schema, key), editor.pick([0, 0, 0, 0, 1]) ? editor.ofOurs(variant) : {}];
    const violated = await play(new HarmWorld(variant), edit, editor.pick([false, false, true]), seen);
    if (violated) return { violated, seed, edit: JSON.stringify(edit), seen };
  }
  return { seen };
}
