export type * from './shapes' // gives: ./shapes type
export type * as shapes from './shapes' // gives: ./shapes type
export { default } from './rooms.json' with { type: 'json' } // gives: ./rooms.json static
export import legacy = require('./legacy') // gives: ./legacy static
