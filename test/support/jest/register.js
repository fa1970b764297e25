import { register } from 'node:module';
import process from 'node:process';

process.setSourceMapsEnabled(true);
register('./hooks.js', import.meta.url);
