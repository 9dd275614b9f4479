export { Identity } from './identity';
export * from './options';
