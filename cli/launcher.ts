import { SHORT_COMMANDS, loadShortCommands } from './short-commands.ts';

const isShort = SHORT_COMMANDS.includes(process.argv[2] ?? '');
const { main } = isShort ? loadShortCommands(import.meta.dirname) : await import('./main.ts');
await main();
