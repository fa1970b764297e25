import JestSequencer from '@jest/test-sequencer';

const isUnit = ({ context }) => context.config.displayName?.name === 'unit';

/** In a new clone Jest knows no durations, and goes by size. The short unit files go last, so that the workers end together. */
export default class Sequencer extends JestSequencer {
  sort(tests) {
    return super.sort(tests).toSorted((one, other) => isUnit(one) - isUnit(other));
  }
}
