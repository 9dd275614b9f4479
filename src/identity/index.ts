export { Identity } from './identity';
export * from './interfaces';
export * from './options';
